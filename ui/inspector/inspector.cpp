#include "ui/inspector/inspector.h"

#include "core/head_study.h"
#include "ui/common/pictures.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/inspector/evidence_rows.h"
#include "ui/inspector/picture_view.h"
#include "ui/inspector/review_panel.h"
#include "ui/state/readings.h"

namespace oodscope {

Inspector::Inspector(SharedState& state, QWidget* boxes)
    : Card("inspector", "Inspector"), state_(state), verdict_(makeLabel()),
      photo_(new PictureView("photo", "Photo", "The file as it is.")),
      input_(new PictureView("modelInput", "What the model saw", "The picture after resizing and cropping.")),
      problem_(makeParagraph(Look::Caution)), path_(new ElidedLabel(Look::Heading, Qt::ElideMiddle)),
      facts_(new TextTable(TextTable::Kind::Facts)), classes_(new TextTable(TextTable::Kind::Columns)),
      derived_(makeParagraph(Look::Caption,
                             "h and g are derived from an ordinary last layer: h = logit ÷ ‖f‖ "
                             "and g = 1 ÷ ‖f‖.")),
      temperature_(makeParagraph(Look::Caption)), scores_(new TextTable(TextTable::Kind::Columns)),
      allScores_(makeButton(Look::Link, {}, "Show every score that is worked out, or only the first few.")),
      inspecting_([this](const Evidence& evidence) { showEvidence(evidence); }),
      decoding_([this](const Pictures& pictures) { showPictures(pictures); }) {
    verdict_->setObjectName("verdict");
    verdict_->setToolTip("An image is flagged when its score is below the threshold.");
    path_->setObjectName("imagePath");
    facts_->setObjectName("imageFacts");
    classes_->setObjectName("topClasses");
    derived_->setObjectName("derivedNote");
    scores_->setObjectName("imageScores");
    temperature_->setObjectName("temperatureNote");
    allScores_->setObjectName("allScores");
    connect(allScores_, &QToolButton::clicked, this, [this] {
        showsAllScores_ = !showsAllScores_;
        refresh();
    });
    problem_->hide();
    titleRow()->addStretch();
    titleRow()->addWidget(verdict_);

    const auto rule = [] {
        QFrame* line = makeFrame(Look::Rule);
        line->setFixedHeight(1);
        return line;
    };
    QVBoxLayout* layout =
        makeColumn({boxes, problem_, path_, makeReviewPanel(state), facts_, makeNeighbourStrip(state), rule(),
                    classes_, temperature_, derived_, rule(), scores_, allScores_, nullptr},
                   7);
    layout->insertLayout(0, makeRow({photo_, input_}, 8));
    QWidget* details = makeScrolling(layout);
    details->setAccessibleName("Details of the selected image");
    setContent(details);

    connect(&state, &SharedState::selectionChanged, this, [this] {
        inspecting_.abandon();
        refresh();
    });
    connect(&state, &SharedState::resultsChanged, this, &Inspector::refresh);
    connect(&state, &SharedState::verdictsChanged, this, &Inspector::showVerdict);
    refresh();
}

void Inspector::refresh() {
    showVerdict();
    const auto image = state_.selection();
    if (!image || !activeScoreOf(*state_.snapshot(), *image)) {
        inspecting_.abandon();
        setHint(image ? "The selected image is not scored by this model yet."
                      : "Select an image to see what the model makes of it.");
        return;
    }
    inspecting_.refresh([snapshot = state_.snapshot(), image = *image] {
        return Evidence{snapshot, image, inspect(*snapshot, image)};
    });
    loadPictures(*image);
}

void Inspector::loadPictures(ImageRef image) {
    const Snapshot& snapshot = *state_.snapshot();
    photo_->setVisible(!snapshot.boxes);
    input_->setVisible(!snapshot.boxes);
    const std::pair wanted{image, snapshot.model->preprocessing};
    if (std::exchange(pictured_, wanted) == wanted) {
        return;
    }
    showPictures({});
    decoding_.supersede([file = fileOf(*snapshot.find(image.set), image.index), settings = wanted.second] {
        try {
            return Pictures{toImage(loadPreview(file, 768)), toImage(loadModelInput(file, settings)), {}};
        } catch (const std::exception& error) {
            return Pictures{.problem = "The file can no longer be read: " + shown(error.what())};
        }
    });
}

void Inspector::showEvidence(const Evidence& evidence) {
    if (!evidence.inspection) {
        return;
    }
    const Snapshot& snapshot = *evidence.snapshot;
    const SetView& set = *snapshot.find(evidence.image.set);
    path_->setText(shown(set.images->paths[evidence.image.index]));
    path_->setToolTip(plainToolTip(shown(fileOf(set, evidence.image.index).native())));
    facts_->setRows(factRows(snapshot, evidence.image));
    classes_->setRows(classRows(snapshot, *evidence.inspection));
    derived_->setVisible(snapshot.model->decomposition == Decomposition::Derived &&
                         headReadingOf(snapshot) == HeadReading::Quotient);
    showText(temperature_, temperatureRemark(snapshot));

    constexpr std::size_t fewScores = 8;
    std::vector<TextTable::Row> rows = scoreRows(snapshot, evidence.image, *evidence.inspection);
    const std::size_t ready = rows.size() - 1;
    allScores_->setVisible(ready > fewScores);
    allScores_->setText(showsAllScores_ ? "Show fewer" : "Show all " + countText(ready, "score"));
    rows.resize(1 + (showsAllScores_ ? ready : std::min(ready, fewScores)));
    scores_->setRows(std::move(rows));
    setHint({});
}

void Inspector::showPictures(const Pictures& pictures) {
    photo_->setImage(pictures.photo);
    input_->setImage(pictures.input);
    showText(problem_, pictures.problem);
}

void Inspector::showVerdict() {
    const auto image = state_.selection();
    const Verdict verdict = image ? state_.verdictOf(*state_.snapshot(), *image) : Verdict::None;
    setLook(verdict_, verdict == Verdict::Flagged ? Look::Flagged : Look::Accepted);
    verdict_->setText(verdictText(verdict));
}

} // namespace oodscope
