#include "ui/boxes/box_canvas.h"
#include "ui/boxes/box_parts.h"
#include "ui/boxes/box_wording.h"
#include "ui/boxes/layer_plot.h"
#include "ui/common/card.h"
#include "ui/common/text_table.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"

namespace oodscope {
namespace {

std::vector<TextTable::Row> rowsOn(const BoxStudy& study, const BoxEntry& entry,
                                   const std::optional<BoxRow>& layers) {
    const Box& box = study.boxOf(entry);
    std::vector<TextTable::Row> rows{
        {{"Size", QString("%1 × %2 px").arg(fixedText(box.width, 0), fixedText(box.height, 0))},
         QString("Its top left corner is at %1, %2.").arg(fixedText(box.x, 0), fixedText(box.y, 0))}};
    if (entry.outcome == BoxOutcome::Missed) {
        return rows;
    }
    rows.push_back({{"Score", confidenceText(study.table->images[entry.image].found[entry.box].score)},
                    "The detector’s own confidence."});
    if (!study.calibrators.empty()) {
        rows.push_back({{"Calibrated", confidenceText(entry.confidence)},
                        "Its confidence under the chosen calibrator."});
    }
    if (layers) {
        rows.push_back({{"Uncertainty u", numberText(layers->uncertainty(entry.box))},
                        "The variance of its class’s logit over the decoder layers."});
        rows.push_back(
            {{"Modulated (what-if)", confidenceText(layers->modulatedScore(entry.box))},
             "Its confidence if each logit were scaled by 1 − tanh u. Cal-DETR does that in training only."});
    }
    return rows;
}

QWidget* makePictureCard(BoxState& state) {
    auto* card = new Card("boxImageCard", {});
    auto* path = new ElidedLabel(Look::Heading, Qt::ElideMiddle);
    QLabel* place = makeLabel(Look::Muted);
    path->setObjectName("boxImagePath");
    card->setAccessibleName("The image with its boxes");
    card->titleRow()->addWidget(path, 1);
    card->titleRow()->addWidget(place);
    for (const auto& [steps, name] : {std::pair(-1, "Previous"), std::pair(1, "Next")}) {
        QToolButton* button = makeButton(Look::Quiet, name, QString("%1 image of this set.").arg(name));
        button->setObjectName(QString("box%1Image").arg(name));
        QObject::connect(button, &QToolButton::clicked, &state,
                         [&state, by = steps] { state.stepImage(by); });
        card->titleRow()->addWidget(button);
    }
    card->setContent(new BoxCanvas(state, "boxCanvas"));
    QObject::connect(&state, &BoxState::selectionChanged, card, [=, &state] {
        const BoxImage* image = state.image();
        const ShownBoxes* study = state.study().get();
        card->setHint(image != nullptr   ? QString()
                      : study != nullptr ? "This set has no image to show yet."
                                         : "Reading the boxes…");
        path->setText(image != nullptr ? shown(study->pathOf(*image)) : QString());
        place->setText(image != nullptr
                           ? countText(static_cast<std::size_t>(image - study->table->images.data()) + 1) +
                                 " of " + countText(study->table->images.size())
                           : QString());
    });
    return card;
}

QWidget* makeDetailsCard(BoxState& state) {
    auto* card = new Card("boxDetailsCard", {});
    auto* name = new ElidedLabel(Look::Heading);
    QLabel* outcome = makeLabel();
    auto* facts = new TextTable(TextTable::Kind::Facts);
    auto* plot = new LayerPlot(state);
    QLabel* noLayers = makeParagraph(Look::Caption);
    name->setObjectName("boxClass");
    outcome->setObjectName("boxOutcome");
    facts->setObjectName("boxFacts");
    card->setAccessibleName("The chosen box");
    card->titleRow()->addWidget(name, 1);
    card->titleRow()->addWidget(outcome);
    noLayers->setAlignment(Qt::AlignTop);
    QVBoxLayout* layout = makeColumn({facts, plot, noLayers});
    layout->setStretch(1, 1);
    layout->setStretch(2, 1);
    auto* content = new QWidget;
    content->setLayout(layout);
    card->setContent(content);
    QObject::connect(&state, &BoxState::selectionChanged, card, [=, &state] {
        const BoxEntry* entry = state.entry();
        name->setText(entry != nullptr ? classNameOf(*state.study(), *entry) : QString());
        showText(outcome, entry != nullptr ? outcomeText(entry->outcome) : QString());
        card->setHint(entry != nullptr           ? QString()
                      : state.image() != nullptr ? "No box in this image reaches the score."
                                                 : " ");
        if (entry == nullptr) {
            return;
        }
        const Snapshot& snapshot = *state.study()->tables->snapshot;
        const bool isMissed = entry->outcome == BoxOutcome::Missed;
        const bool hasLayers = !isMissed && snapshot.model && snapshot.model->layout.boxes.layers > 1;
        outcome->setToolTip(outcomeExplanation(entry->outcome));
        setLook(outcome, entry->outcome == BoxOutcome::Matched ? Look::Accepted
                         : entry->outcome == BoxOutcome::False ? Look::Flagged
                                                               : Look::Muted);
        facts->setRows(
            rowsOn(*state.study(), *entry, hasLayers ? rowOf(snapshot, *state.image()) : std::nullopt));
        plot->setVisible(hasLayers);
        showText(noLayers,
                 hasLayers ? QString()
                 : isMissed
                     ? outcomeExplanation(entry->outcome)
                     : "The uncertainty u needs a model that gives the logits of every decoder layer.");
    });
    return card;
}

} // namespace

QWidget* makeBoxImageView(BoxState& state) {
    auto* view = new QWidget;
    QWidget* details = makeDetailsCard(state);
    details->setFixedWidth(21 * view->fontMetrics().height());
    view->setLayout(makeRow({makePictureCard(state), details}, 8));
    return view;
}

} // namespace oodscope
