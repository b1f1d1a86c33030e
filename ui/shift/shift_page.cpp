#include "ui/shift/shift_page.h"

#include "core/error.h"
#include "pipeline/shift/shift_run.h"
#include "ui/common/set_chooser.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/lab/lab_wording.h"
#include "ui/opening/file_dialogs.h"
#include "ui/plots/legend.h"
#include "ui/shift/example_card.h"
#include "ui/shift/shift_plot.h"
#include "ui/shift/shift_words.h"
#include "ui/state/hints.h"

namespace oodscope {
namespace {

constexpr int cardGap = 8;
constexpr std::array<std::size_t, 3> sampleSizes{SIZE_MAX, 1000, 200};

/// The selected one if it is a scored image of the set, or else the set's first.
ImageRef exampleOf(const SetView& set, std::optional<ImageRef> selection) {
    if (selection && selection->set == set.id && set.isScored(selection->index)) {
        return *selection;
    }
    const std::vector<ImageState>& states = set.columns->state;
    return {set.id,
            static_cast<std::uint32_t>(std::ranges::find(states, ImageState::Scored) - states.begin())};
}

} // namespace

ShiftPage::ShiftPage(SharedState& state)
    : state_(state), missing_(new Card("shiftHintCard", "Shift")), sample_(new QComboBox),
      kind_(new QComboBox), progress_(new ElidedLabel(Look::Muted)),
      pause_(makeButton(Look::Quiet, "Pause", "Leave the processor alone for now.")),
      save_(makeButton(Look::Link, "Save as JSON…", "Write every figure for each kind and severity.")),
      example_(new ExampleCard), runner_([this] { display(); }) {
    setObjectName("shiftPage");
    QVBoxLayout* layout = makeColumn({});
    layout->addLayout(makeControls());
    layout->addLayout(makePlots(), 1);
    auto* study = new QWidget;
    study->setLayout(layout);
    addWidget(missing_);
    addWidget(study);
    connect(&state, &SharedState::progressChanged, this, &ShiftPage::refresh);
    connect(&state, &SharedState::verdictsChanged, this, &ShiftPage::refresh);
}

QLayout* ShiftPage::makeControls() {
    set_ = new SetChooser(state_, [this](SetId set) {
        chosenSet_ = set;
        refresh();
    });
    introduce(set_, "shiftSet", "Set to corrupt", "The set whose images are corrupted, in memory only.");
    introduce(sample_, "shiftSample", "Images to try",
              "Each image is tried 75 times, or 5 by a detector, so a fair sample is sooner done.");
    for (const std::size_t size : sampleSizes) {
        sample_->addItem(size == SIZE_MAX ? "All images" : countText(size, "image"));
    }
    introduce(kind_, "shiftKind", "Corruption", "The kind that the strong lines follow.");
    kind_->addItem("Mean of all kinds");
    for (const CorruptionKind kind : allCorruptionKinds) {
        kind_->addItem(corruptionText(kind));
    }
    kind_->setMaxVisibleItems(kind_->count());
    progress_->setObjectName("shiftProgress");
    pause_->setObjectName("shiftPause");
    pause_->setCheckable(true);
    save_->setObjectName("shiftSave");
    connect(sample_, &QComboBox::currentIndexChanged, this, &ShiftPage::refresh);
    connect(kind_, &QComboBox::currentIndexChanged, this, &ShiftPage::display);
    connect(pause_, &QToolButton::toggled, this, &ShiftPage::refresh);
    connect(save_, &QToolButton::clicked, this, &ShiftPage::save);
    QHBoxLayout* row = makeRow({set_, sample_, kind_, progress_, pause_, save_}, cardGap);
    row->setStretchFactor(progress_, 1);
    return row;
}

QLayout* ShiftPage::makePlots() {
    auto* grid = new QGridLayout;
    grid->setSpacing(cardGap);
    const auto choose = [this](ShiftPlot::Chosen kind) {
        kind_->setCurrentIndex(kind ? static_cast<int>(*kind) + 1 : 0);
    };
    for (const char* title : {"Accuracy", "ECE", "Rejected", "Changed input or new class?"}) {
        const int place = static_cast<int>(panels_.size());
        auto* plot = new ShiftPlot(state_, static_cast<ShiftMeasure>(place), choose);
        const Panel& panel =
            panels_.emplace_back(new Card(plot->objectName() + "Card", title), new Legend, plot);
        panel.card->titleRow()->addSpacing(8);
        panel.card->titleRow()->addWidget(panel.legend, 1);
        panel.card->setContent(plot);
        panel.card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        grid->addWidget(panel.card, place / 2, place % 2);
        grid->setRowStretch(place / 2, 1);
        grid->setColumnStretch(place % 2, 5);
    }
    example_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    grid->addWidget(example_, 0, 2, 2, 1);
    grid->setColumnStretch(2, 3);
    return grid;
}

std::optional<CorruptionKind> ShiftPage::chosenKind() const {
    return kind_->currentIndex() > 0 && !state_.snapshot()->boxes
               ? std::optional(allCorruptionKinds.at(kind_->currentIndex() - 1))
               : std::nullopt;
}

void ShiftPage::refresh() {
    const SnapshotPtr snapshot = state_.snapshot();
    const std::vector<const SetView*> sets = setsToCorrupt(*snapshot);
    const auto chosen =
        std::ranges::find(sets, chosenSet_, [](const SetView* set) { return std::optional(set->id); });
    const SetView* set = chosen != sets.end() ? *chosen : sets.empty() ? nullptr : sets.front();
    const QString hint = hintForShift(*snapshot, set);
    request_ = hint.isEmpty() ? std::optional(ShiftRequest{
                                    .set = set->id, .mostImages = sampleSizes.at(sample_->currentIndex())})
                              : std::nullopt;
    // The session's own work comes first, and may yet change the score.
    const Activity activity = snapshot->progress.activity;
    const bool isSessionAtRest =
        activity == Activity::Idle || activity == Activity::Paused || activity == Activity::Cancelled;
    runner_.follow(snapshot, request_, isVisible() && isSessionAtRest && !pause_->isChecked());
    missing_->setHint(hint);
    setCurrentIndex(hint.isEmpty() ? 1 : 0);
    set_->offer(sets, set);
    display();
}

void ShiftPage::display() {
    const std::shared_ptr<const ShiftStudy>& study = runner_.study();
    findings_.reset();
    if (!request_ || !isVisible()) {
        return;
    }
    if (study && study->done > study->failed) {
        findings_ = std::make_shared<const ShiftFindings>(findingsOf(*study, state_.threshold()));
    }
    const Snapshot& snapshot = *state_.snapshot();
    const SetView* outliers = state_.outlierSet();
    const bool isPooled = state_.score().kind == ScoreKind::Pooled;
    kind_->setVisible(!snapshot.boxes);
    const QString needsLabels =
        snapshot.boxes
            ? "This needs labels. Drop the set’s COCO annotations."
            : "This needs labels. Choose a set with a sub-folder for each class, or open a label file.";
    const QString needsScore = "A pooled score has no value for a corrupted image. Choose another score.";
    const std::array<QString, 4> hints{needsLabels, needsLabels,
                                       isPooled ? needsScore
                                                : hintForThreshold(snapshot, state_.setting().choice()),
                                       isPooled ? needsScore : hintForDetection(snapshot)};
    for (std::size_t place = 0; place < panels_.size(); ++place) {
        const auto& [card, legend, plot] = panels_[place];
        if (const auto measure = static_cast<ShiftMeasure>(place); measure != ShiftMeasure::Separation) {
            static_cast<QLabel*>(card->titleRow()->itemAt(0)->widget())
                ->setText(shiftTitle(measure, snapshot.boxes != nullptr));
        }
        const bool hasValues = findings_ && plot->valueOf(findings_->mean.front());
        card->setHint(hasValues                              ? QString()
                      : findings_ && !hints[place].isEmpty() ? hints[place]
                                                             : progressText());
        std::vector<LegendEntry> entries = shiftLegend(static_cast<ShiftMeasure>(place));
        if (static_cast<ShiftMeasure>(place) == ShiftMeasure::Separation && outliers != nullptr) {
            entries.push_back({shown(outliers->name), state_.colourOf(outliers->id)});
        }
        legend->setEntries(hasValues ? std::move(entries) : std::vector<LegendEntry>());
        plot->showFindings(findings_, chosenKind());
    }
    progress_->setText(progressText());
    pause_->setVisible(!study || !study->isFinished() || pause_->isChecked());
    save_->setEnabled(findings_ != nullptr);
    const ImageRef example = exampleOf(*snapshot.find(request_->set), state_.selection());
    example_->showExample(state_.snapshot(), example,
                          snapshot.boxes ? drawnKindOf(snapshot, example, *request_)
                                         : chosenKind().value_or(allCorruptionKinds.front()),
                          request_->seed);
    example_->setSummary(findings_ ? shiftSummary(*findings_, chosenKind(), outliers) : QString());
}

QString ShiftPage::progressText() const {
    const std::shared_ptr<const ShiftStudy>& study = runner_.study();
    if (!runner_.failure().isEmpty()) {
        return runner_.failure();
    }
    if (!study || study->done == 0) {
        return pause_->isChecked() ? "Paused" : "Measuring…";
    }
    if (study->failed == study->total) {
        return "No image could be used: the files have changed since they were scored.";
    }
    return study->isFinished() ? countText(study->done - study->failed, "image")
                               : partialMark({.scored = study->done, .waiting = study->total - study->done});
}

void ShiftPage::save() {
    askWhereToSave(this, "Save the shift figures", "shift.json",
                   [this, findings = findings_](const std::filesystem::path& file) {
                       try {
                           exportShift(*findings, file);
                       } catch (const InputError& error) {
                           state_.warn(shown(error.what()));
                       }
                   });
}

void ShiftPage::showEvent(QShowEvent* event) {
    QStackedWidget::showEvent(event);
    refresh();
}

void ShiftPage::hideEvent(QHideEvent* event) {
    QStackedWidget::hideEvent(event);
    runner_.follow(state_.snapshot(), request_, false);
}

} // namespace oodscope
