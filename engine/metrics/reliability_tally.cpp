#include "metrics/reliability_tally.h"

#include <algorithm>
#include <cmath>

namespace oodscope {

ReliabilityTally::ReliabilityTally(std::size_t classes, int bins)
    : tally_(classes, bins), bins_(bins), probabilities_(classes),
      classChance_(classes * static_cast<std::size_t>(bins)), rareSums_(classes) {}

double ReliabilityTally::add(std::span<const float> logits, double temperature, std::int32_t label) {
    const auto predicted = static_cast<std::size_t>(std::ranges::max_element(logits) - logits.begin());
    const double top = logits[predicted];
    const double sharpness = 1 / temperature;
    double rest = 0;
    for (std::size_t k = 0; k < probabilities_.size(); ++k) {
        probabilities_[k] = std::exp((logits[k] - top) * sharpness);
        rest += k == predicted ? 0 : probabilities_[k];
    }
    const double confidence = 1 / (1 + rest);
    for (double& probability : probabilities_) {
        probability *= confidence;
    }
    const double loss = (top - logits[static_cast<std::size_t>(label)]) * sharpness + std::log1p(rest);
    tally_.add(probabilities_, label, predicted, loss);
    addToClassFloors();
    return confidence;
}

// Pooling the rare probabilities leaves at most a hundred steps an image, whatever the number of classes.
void ReliabilityTally::addToClassFloors() {
    const double rare = std::min(0.01, 1.0 / bins_);
    const std::size_t classes = probabilities_.size();
    for (std::size_t k = 0; k < classes; ++k) {
        if (const double probability = probabilities_[k]; probability < rare) {
            rareSums_[k] += probability;
        } else {
            classChance_[static_cast<std::size_t>(binOf(probability, bins_)) * classes + k].add(probability);
        }
    }
}

double ReliabilityTally::classwiseNoiseFloor(std::size_t images) const {
    const std::size_t classes = rareSums_.size();
    double gaps = 0;
    for (std::size_t k = 0; k < classes; ++k) {
        ChanceGap firstBin = classChance_[k];
        firstBin.addRare(rareSums_[k]);
        gaps += firstBin.expected();
    }
    for (const ChanceGap& laterBin : std::span(classChance_).subspan(classes)) {
        gaps += laterBin.expected();
    }
    return gaps / static_cast<double>(images * classes);
}

std::optional<Reliability> ReliabilityTally::result(Binning binning) const {
    std::optional<Calibration> figures = tally_.result();
    if (!figures) {
        return std::nullopt;
    }
    CalibrationTally::Diagram diagram = tally_.diagram(Binning::EqualCount);
    Reliability reliability{.adaptiveNoiseFloor = diagram.noiseFloor,
                            .classwiseNoiseFloor = classwiseNoiseFloor(figures->count)};
    if (binning != Binning::EqualCount) {
        diagram = tally_.diagram(binning);
    }
    reliability.figures = std::move(*figures);
    reliability.figures.bins = std::move(diagram.bins);
    reliability.figures.mce = diagram.mce;
    reliability.accuracies = std::move(diagram.accuracies);
    return reliability;
}

} // namespace oodscope
