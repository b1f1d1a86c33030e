#include "ui/compare/scores_card.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/compare/best_score_note.h"
#include "ui/compare/models_bar.h"
#include "ui/compare/score_table.h"
#include "ui/state/hints.h"

#include <QComboBox>

namespace oodscope {
namespace {

constexpr int everyFigure = detectionFigures.size();

} // namespace

ScoresCard::ScoresCard(CompareState& state)
    : Card("scoresCard", "Scores"), state_(state), figures_(new QComboBox),
      pick_(makeButton(
          Look::Link, "Pick the best",
          "Choose the score with the best mean AUROC on one half of the images, and report it on the "
          "other half. The best figure in this table flatters its score.")),
      perturb_(makeButton(Look::Link, "Run again for the rest", {})), key_(new ElidedLabel(Look::Caption)),
      table_(new ScoreTable(state)) {
    introduce(figures_, "figures", "Figures to show",
              "One figure against each outlier set, or all against one.");
    for (const DetectionFigure& figure : detectionFigures) {
        figures_->addItem(figure.title + QString(" by set"));
        figures_->setItemData(figures_->count() - 1, plainToolTip(figure.explanation), Qt::ToolTipRole);
    }
    figures_->addItem("All figures, one set");
    connect(figures_, &QComboBox::activated, this, [this] {
        figuresChosen_ = true;
        refresh();
    });
    connect(figures_, &QComboBox::currentIndexChanged, this, [this](int chosen) {
        table_->scores().showFigure(chosen == everyFigure ? nullptr : &detectionFigures.at(chosen));
    });

    auto* best = new BestScoreNote(state);
    pick_->setObjectName("pickBest");
    connect(pick_, &QToolButton::clicked, best, &BestScoreNote::pick);
    introduce(perturb_, "perturb", perturb_->text(),
              "The perturbing scores need the gradient at every image, which takes several times as long as "
              "scoring did.");
    connect(perturb_, &QToolButton::clicked, &state, &CompareState::requestPerturbing);
    key_->setObjectName("tableKey");

    titleRow()->addWidget(figures_);
    titleRow()->addWidget(key_, 1);
    titleRow()->addWidget(pick_);
    QHBoxLayout* foot = makeRow({new ModelsBar(state), perturb_}, 8);
    foot->setStretch(0, 1);
    foot->setAlignment(perturb_, Qt::AlignTop);
    QVBoxLayout* layout = makeColumn({best, table_}, 4);
    layout->setStretch(1, 1);
    layout->addLayout(foot);
    auto* content = new QWidget;
    content->setLayout(layout);
    setContent(content);
    setHint({});
    connect(&state, &CompareState::changed, this, &ScoresCard::refresh);
}

void ScoresCard::refresh() {
    const Snapshot& snapshot = state_.results(0).snapshot();
    if (!figuresChosen_) {
        figures_->setCurrentIndex(
            std::ranges::count(snapshot.sets, Role::Ood, &SetView::role) == 1 ? everyFigure : 0);
    }
    bool awaited = false;
    QString partial;
    for (std::size_t model = 0; model < state_.modelCount(); ++model) {
        for (std::size_t score = 0; score < snapshot.scores.size(); ++score) {
            awaited = awaited || state_.awaitsRequest(model, score);
        }
        if (const QString mark = partialMark(comparedCounts(state_.results(model).snapshot()));
            !mark.isEmpty()) {
            partial = (state_.modelCount() > 1 ? modelLetter(model) + " · " : QString()) + mark;
        }
    }
    perturb_->setVisible(awaited);
    pick_->setEnabled(std::ranges::all_of(snapshot.scores, [](const ScoreInfo& score) {
        return score.kind == ScoreKind::Perturbing || score.kind == ScoreKind::Pooled ||
               !score.unavailable.empty() || (score.isReady && !score.isProvisional);
    }));
    const SetView* set = figures_->currentIndex() == everyFigure ? state_.shared().outlierSet() : nullptr;
    key_->setText(!partial.isEmpty() ? partial
                  : set != nullptr   ? "against " + shown(set->name) + ", in % with 95 % intervals"
                                     : "in %, with 95 % intervals");
}

} // namespace oodscope
