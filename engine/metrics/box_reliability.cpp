#include "metrics/box_reliability.h"

#include "metrics/calibration.h"

#include <cmath>

namespace oodscope {

std::optional<BoxReliability> reliabilityOf(std::span<const JudgedBox> boxes, int bins) {
    if (boxes.empty()) {
        return std::nullopt;
    }
    // A box answers "there is such an object" of two classes, however low its confidence.
    CalibrationTally tally(2, bins);
    BoxReliability result{.boxes = boxes.size()};
    for (const JudgedBox& box : boxes) {
        tally.add(std::array{box.confidence, 1 - box.confidence}, box.isRight ? 0 : 1, 0, 0);
        result.precision += box.isRight ? 1 : 0;
        result.meanConfidence += box.confidence;
    }
    result.precision /= static_cast<double>(boxes.size());
    result.meanConfidence /= static_cast<double>(boxes.size());
    CalibrationTally::Diagram diagram = tally.diagram(Binning::EqualWidth);
    result.dEce = diagram.ece;
    result.noiseFloor = diagram.noiseFloor;
    result.bins = std::move(diagram.bins);
    result.precisions = std::move(diagram.accuracies);
    return result;
}

std::optional<double> resampledDEce(std::span<const JudgedBox> boxes, int bins,
                                    std::span<const std::uint32_t> repeats) {
    std::vector<double> gaps(static_cast<std::size_t>(bins));
    double count = 0;
    for (const JudgedBox& box : boxes) {
        gaps[binOf(box.confidence, bins)] += repeats[box.image] * (box.confidence - (box.isRight ? 1 : 0));
        count += repeats[box.image];
    }
    double sum = 0;
    for (const double gap : gaps) {
        sum += std::abs(gap);
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

} // namespace oodscope
