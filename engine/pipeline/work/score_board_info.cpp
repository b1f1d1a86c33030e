// What a ScoreBoard tells a snapshot of each score.
#include "pipeline/work/score_board.h"
#include "score/registry.h"

#include <format>

namespace oodscope {

void ScoreBoard::describe(Snapshot& snapshot) const {
    snapshot.scores.clear();
    for (std::size_t score = 0; score < entries_.size(); ++score) {
        const Entry& entry = entries_[score];
        ScoreInfo& info = snapshot.scores.emplace_back(oodscope::describe(methodOf(score)));
        info.isReady = entry.isWhole;
        info.isRequested = choices_.isRequested(score);
        info.scale = entry.scale;
        info.note = entry.analysis.note;
        info.fitted = entry.analysis.fitted     ? entry.analysis.fitted->state()
                      : entry.analysis.stepSize ? stateOfStep(*entry.analysis.stepSize)
                                                : nullptr;
        const OutputLayout& layout = run_.info().layout;
        info.isLogOdds |= hasFallback(score) && layout.isDetector();
        if (hasFallback(score) && (layout.decomposed || layout.classes == 0)) {
            info.parameters.clear(); // They are GEN's, which then plays no part.
        }
        constexpr const char* ofOneLogit =
            "The model has one logit z, read as (0, z), so this ranks images by "
            "their class more than by how familiar they are.";
        // A recalled note has it already.
        if (methodOf(score).readsLogitLevel && hasSingleLogit(run_.info()) &&
            !info.note.ends_with(ofOneLogit)) {
            info.note += (info.note.empty() ? "" : " ") + std::string(ofOneLogit);
        }
        // With no classifier there is no real score to fall back on.
        const bool isLeftWithNothing =
            layout.classes == 0 && !layout.isDetector() && !refusalOf(score).empty();
        if (!hasFallback(score) || choices_.isRuled(score) || isLeftWithNothing) {
            info.isProvisional = hasFallback(score) && !refusalOf(score).empty();
            info.unavailable = refusalOf(score);
        } else if (!entry.analysis.fitted) {
            const char* fallback = layout.isDetector()   ? "Top boxes"
                                   : layout.classes == 0 ? "0"
                                   : layout.decomposed   ? "DeConf h"
                                                         : "GEN";
            info.isProvisional = isUnfinished(score);
            info.note =
                isUnfinished(score)
                    ? std::format("{} stands in until its statistics are fitted.", fallback)
                    : std::format("It is {} here, as nothing is fitted. {}", fallback, refusalOf(score));
        }
    }
    snapshot.activeScore = entries_[choices_.chosen].isWhole ? choices_.chosen : 0;
}

} // namespace oodscope
