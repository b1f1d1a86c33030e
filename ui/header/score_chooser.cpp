#include "ui/header/score_chooser.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/theme/theme.h"

#include <QAbstractItemView>
#include <QStandardItemModel>

namespace oodscope {
namespace {

constexpr std::array<std::pair<ScoreKind, const char*>, 4> groups{{
    {ScoreKind::Direct, "From the outputs alone"},
    {ScoreKind::Fitted, "From features and statistics"},
    {ScoreKind::Pooled, "Pooled with other images: cannot be exported"},
    {ScoreKind::Perturbing, "Perturbing: the model runs again"},
}};

} // namespace

ScoreChooser::ScoreChooser(SharedState& state) : state_(state) {
    introduce(this, "score", "Score", {});
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(16);
    setMaxVisibleItems(22);
    view()->setTextElideMode(Qt::ElideRight);
    addGroups();
    connect(this, &QComboBox::activated, this,
            [this](int row) { state_.session().chooseScore(itemData(row).toString().toStdString()); });
    connect(&state, &SharedState::resultsChanged, this, &ScoreChooser::refresh);
    refresh();
}

void ScoreChooser::addGroups() {
    const std::vector<ScoreInfo>& scores = state_.snapshot()->scores;
    const auto addScore = [this](const ScoreInfo& score) { addItem(shown(score.title), shown(score.id)); };
    addScore(scores.front());
    for (const auto& [kind, title] : groups) {
        const auto members = std::span(scores).subspan(1);
        if (std::ranges::count(members, kind, &ScoreInfo::kind) == 0) {
            continue;
        }
        auto* heading = new QStandardItem(title);
        QFont bold = captionFont();
        bold.setBold(true);
        heading->setFont(bold);
        heading->setFlags(Qt::NoItemFlags);
        heading->setSizeHint({0, 2 * fontMetrics().height()});
        heading->setTextAlignment(Qt::AlignLeft | Qt::AlignBottom);
        static_cast<QStandardItemModel*>(model())->appendRow(heading);
        for (const ScoreInfo& score : members) {
            if (score.kind == kind) {
                addScore(score);
            }
        }
    }
}

void ScoreChooser::refresh() {
    const Snapshot& snapshot = *state_.snapshot();
    for (const ScoreInfo& score : snapshot.scores) {
        QStandardItem* item = static_cast<QStandardItemModel*>(model())->item(findData(shown(score.id)));
        const QString reason = snapshot.model ? shown(score.unavailable) : QString();
        item->setText(reason.isEmpty() ? shown(score.title) : shown(score.title) + " — " + reason);
        item->setToolTip(plainToolTip((shown(score.summary) + '\n' + reason).trimmed()));
        item->setEnabled(score.unavailable.empty());
    }
    for (int row = 0; row < count(); ++row) {
        // Headings cannot be chosen either, but must not look like unavailable scores.
        if (!itemData(row).isValid()) {
            setItemData(row, colours().text, Qt::ForegroundRole);
        }
    }
    view()->setMinimumWidth(std::clamp(view()->sizeHintForColumn(0) + 24, 22 * fontMetrics().height(),
                                       40 * fontMetrics().height()));

    const ScoreInfo& chosen = snapshot.scores.at(snapshot.chosenScore);
    // Setting it again would move the highlight of an open list back.
    if (const int row = findData(shown(chosen.id)); row != currentIndex()) {
        setCurrentIndex(row);
    }
    setToolTip(plainToolTip((shown(chosen.summary) + '\n' + shown(chosen.note)).trimmed()));
    setEnabled(snapshot.model.has_value());
}

ScoreStanding standingOf(const Snapshot& snapshot) {
    const ScoreInfo& active = snapshot.scores.at(snapshot.activeScore);
    const ScoreInfo& chosen = snapshot.scores.at(snapshot.chosenScore);
    if (!snapshot.model) {
        return {};
    }
    if (&chosen != &active) {
        return chosen.unavailable.empty()
                   ? ScoreStanding{"Not ready: showing " + shown(active.title),
                                   shown(chosen.title) + " takes over once it is worked out."}
                   : ScoreStanding{"Unavailable: showing " + shown(active.title), shown(chosen.unavailable)};
    }
    if (active.isProvisional) {
        return {"Provisional", "A simpler score stands in until the statistics are fitted. The threshold and "
                               "the figures are then worked out again."};
    }
    return {};
}

} // namespace oodscope
