#include "ui/compare/best_score_note.h"

#include "core/error.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/compare/figures.h"
#include "ui/state/readings.h"

namespace oodscope {
namespace {

QString aurocsText(const Snapshot& snapshot, const std::vector<Comparison>& comparisons) {
    QStringList parts;
    for (const Comparison& comparison : comparisons) {
        const Estimate& auroc = comparison.figures.auroc;
        parts << QString("%1 %2 (%3)")
                     .arg(shown(snapshot.find(comparison.outliers)->name), pointsText(auroc.value),
                          intervalText(auroc));
    }
    return parts.join(", ");
}

} // namespace

BestScoreNote::BestScoreNote(CompareState& state)
    : shared_(state.shared()), picking_([this](const std::optional<BestScore>& best) { report(best); }) {
    setObjectName("bestScore");
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setMinimumWidth(1);
    setLook(this, Look::Plain);
    hide();
    connect(&shared_, &SharedState::resultsChanged, this, &BestScoreNote::withdrawIfOutdated);
}

void BestScoreNote::pick() {
    std::exchange(stop_, {}).request_stop();
    pickedIn_ = shared_.snapshot();
    showText(this, "Picking…");
    picking_.supersede([snapshot = pickedIn_, stop = stop_.get_token()]() -> std::optional<BestScore> {
        try {
            return pickBestScore(*snapshot, {}, stop);
        } catch (const Cancelled&) {
            return std::nullopt;
        }
    });
}

void BestScoreNote::withdrawIfOutdated() {
    const Snapshot& now = *shared_.snapshot();
    if (pickedIn_ &&
        !(sameModel(*pickedIn_, now) && sameComparedSets(*pickedIn_, now) &&
          comparedCounts(*pickedIn_).scored == comparedCounts(now).scored &&
          std::ranges::equal(pickedIn_->scores, now.scores, {}, &ScoreInfo::scale, &ScoreInfo::scale))) {
        stop_.request_stop();
        picking_.abandon();
        pickedIn_.reset();
        showText(this, {});
    }
}

void BestScoreNote::report(const std::optional<BestScore>& best) {
    if (!best) {
        showText(this, "There are too few images to choose on one half and report on the other.");
        return;
    }
    const ScoreInfo& score = pickedIn_->scores[best->score];
    QString text =
        QString("Of %1, %2 has the best mean AUROC on one half of the images. On the other half: %3.")
            .arg(countText(best->candidates, "score"), shown(score.title),
                 aurocsText(*pickedIn_, best->heldOut));
    if (best->score != 0) {
        text += QString("\n%1 there: %2.")
                    .arg(shown(pickedIn_->scores[0].title), aurocsText(*pickedIn_, best->defaultHeldOut));
    }
    showText(this, text);
    shared_.session().chooseScore(score.id);
}

} // namespace oodscope
