#include "pipeline/shift/shift_tally.h"

#include "metrics/detection.h"
#include "pipeline/boxes/judging.h"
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

ShiftTally::ShiftTally(const BoxTable& clean, const BoxSettings& settings)
    : calibration_(2, settings.bins), boxes_{.isAnnotated = clean.isAnnotated}, settings_(settings) {}

void ShiftTally::add(BoxImage image, std::optional<double> score) {
    boxes_.images.push_back(std::move(image));
    if (!score) {
        return;
    }
    cell_.scores.push_back(*score);
    BoxTable last{.isAnnotated = boxes_.isAnnotated};
    last.images.push_back(boxes_.images.back());
    for (const JudgedBox& box : judgedAmong(judgeBoxes(last, settings_))) {
        (box.isRight ? cell_.scoresOfRight : cell_.scoresOfWrong).push_back(*score);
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
    if (const auto kept = reliabilityOf(judgedAmong(judgeBoxes(boxes_, settings_)), settings_.bins)) {
        cell.figures = {kept->precision, kept->meanConfidence, kept->dEce, kept->noiseFloor};
        cell.figures.keptBoxes = static_cast<double>(kept->boxes);
    }
    if (const auto precision = averagePrecisionOf(boxes_).measure()) {
        cell.figures.averagePrecision = precision->mean;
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
