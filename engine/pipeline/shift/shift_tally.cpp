#include "pipeline/shift/shift_tally.h"

#include "metrics/detection.h"
#include "score/score_input.h"

#include <utility>

namespace oodscope {

void ShiftTally::add(const ImageOutputs& outputs, std::int32_t label, std::optional<double> score) {
    if (score) {
        cell_.scores.push_back(*score);
    }
    if (label == noLabel) {
        return;
    }
    ScoreInput input;
    input.assign(outputs);
    calibration_.add(input.logProbabilities, label);
    if (score) {
        (std::cmp_equal(input.predicted, label) ? cell_.scoresOfRight : cell_.scoresOfWrong)
            .push_back(*score);
    }
}

ShiftCell ShiftTally::cell(const Snapshot& snapshot) {
    for (std::vector<double>* scores : {&cell_.scores, &cell_.scoresOfRight, &cell_.scoresOfWrong}) {
        const auto fresh = std::ranges::is_sorted_until(*scores);
        std::sort(fresh, scores->end());
        std::ranges::inplace_merge(*scores, fresh);
    }
    ShiftCell cell = cell_;
    if (const std::optional<Calibration> calibration = calibration_.result()) {
        cell.figures = {calibration->accuracy, calibration->meanConfidence, calibration->ece,
                        calibration->eceNoiseFloor};
    }
    for (const SetView& set : snapshot.sets) {
        if (const auto detection =
                set.role == Role::Ood ? measureDetection(cell.scores, *set.sortedScores) : std::nullopt) {
            cell.figures.aurocs[set.id] = detection->auroc;
        }
    }
    return cell;
}

} // namespace oodscope
