#include "ui/lab/lab_page.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/lab/distance_view.h"
#include "ui/lab/image_card.h"
#include "ui/lab/knob_card.h"
#include "ui/lab/model_card.h"
#include "ui/lab/trace_plot.h"

#include <QButtonGroup>

namespace oodscope {
namespace {

constexpr int cardGap = 8;

/// In the order of LabPlot.
constexpr std::array<std::pair<const char*, const char*>, labPlotNames.size()> plotTitles{
    {{"Confidence", "Trace the probability of the top class."},
     {"Score", "Trace the score that gives the verdict."},
     {"Entropy", "Trace Shannon’s entropy of the class probabilities."},
     {"h", "Trace the dividend of the top logit."},
     {"g", "Trace the divisor of the logits."},
     {"γ curve", "Show Shannon’s and the generalised entropy as distances from the uniform distribution."}}};

} // namespace

LabPage::LabPage(SharedState& state, const std::function<void()>& gridWished)
    : lab_(new LabState(state, this)) {
    setObjectName("labPage");
    auto* missing = new Card("labHintCard", "Lab");
    addWidget(missing);
    addWidget(makeBench(gridWished));
    const auto refresh = [this, missing, &state] {
        const QString hint = shown(whyNoOwnClassifier(*state.snapshot()));
        missing->setHint(hint);
        setCurrentIndex(hint.isEmpty() ? 1 : 0);
    };
    connect(&state, &SharedState::resultsChanged, this, refresh);
    refresh();
}

QWidget* LabPage::makeBench(const std::function<void()>& gridWished) {
    auto* image = new ImageCard(*lab_);
    auto* first = new ModelCard(*lab_, 0);
    auto* second = new ModelCard(*lab_, 1);
    auto* sliders = new KnobCard(*lab_, [this, image] {
        lab_->fillFromGrid(LabState::Slot::Partner);
        image->gridButton()->setChecked(true);
    });
    Card* plots = makePlotCard();

    auto* grid = new QGridLayout;
    grid->setContentsMargins({});
    grid->setSpacing(cardGap);
    // The cards' widths follow the window alone, so that nothing moves as the numbers change.
    for (QWidget* card : std::initializer_list<QWidget*>{image, first, second, sliders, plots}) {
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    QHBoxLayout* models = makeRow({first, second}, cardGap);
    grid->addWidget(image, 0, 0);
    grid->addLayout(models, 0, 1);
    grid->addWidget(sliders, 1, 0);
    grid->addWidget(plots, 1, 1);
    grid->setColumnStretch(0, 4);
    grid->setColumnStretch(1, 7);
    grid->setRowStretch(0, 1);
    grid->setRowStretch(1, 1);
    auto* bench = new QWidget;
    bench->setLayout(grid);

    second->hide();
    connect(lab_, &LabState::readingsChanged, second,
            [this, second] { second->setVisible(lab_->models().second().isOpen()); });
    connect(image->gridButton(), &QToolButton::toggled, this, [=, this](bool wanted) {
        wantsGrid_ = wanted;
        sliders->setVisible(!wanted);
        plots->setVisible(!wanted);
        grid->setRowStretch(1, wanted ? 0 : 1);
        if (!wanted) {
            lab_->fillFromGrid(LabState::Slot::Image);
        }
        gridWished();
    });
    // A partner cannot be seen without its slider, so picking one brings the sliders back.
    connect(&lab_->shared(), &SharedState::selectionChanged, this, [this, image] {
        if (lab_->gridSlot() == LabState::Slot::Partner && QApplication::mouseButtons() != Qt::NoButton) {
            image->gridButton()->setChecked(false);
        }
    });
    return bench;
}

Card* LabPage::makePlotCard() {
    auto* card = new Card("labPlotCard", {});
    card->setAccessibleName("Plots");
    auto* views = new QStackedWidget;
    views->addWidget(new TracePlot(*lab_));
    views->addWidget(makeDistanceView(*lab_));
    card->setContent(views);
    card->setHint({});

    auto* choices = new QButtonGroup(card);
    card->titleRow()->setSpacing(2);
    for (int plot = 0; const auto& [title, explanation] : plotTitles) {
        QToolButton* button = makeButton(Look::Quiet, title, explanation);
        button->setObjectName("labPlot:" + shown(labPlotNames.at(plot)));
        button->setCheckable(true);
        choices->addButton(button, plot++);
        card->titleRow()->addWidget(button);
    }
    card->titleRow()->insertStretch(card->titleRow()->count() - 1);
    connect(choices, &QButtonGroup::idToggled, this, [this](int plot, bool isChosen) {
        if (isChosen && static_cast<LabPlot>(plot) != lab_->plot()) {
            lab_->choosePlot(static_cast<LabPlot>(plot));
        }
    });
    connect(lab_, &LabState::settingsChanged, this, [this, choices, views] {
        choices->button(static_cast<int>(lab_->plot()))->setChecked(true);
        views->setCurrentIndex(lab_->plot() == LabPlot::Distance ? 1 : 0);
    });
    return card;
}

void LabPage::showEvent(QShowEvent* event) {
    QStackedWidget::showEvent(event);
    lab_->setWatched(true);
}

void LabPage::hideEvent(QHideEvent* event) {
    QStackedWidget::hideEvent(event);
    lab_->setWatched(false);
}

} // namespace oodscope
