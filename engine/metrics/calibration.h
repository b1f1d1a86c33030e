#pragma once

#include "core/reliability.h"
#include "metrics/chance_gap.h"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace oodscope {

/// Which of `bins` equal bins (low, high] holds a probability; 0 is in the first.
int binOf(double probability, int bins);

/// Gathers labelled predictions one at a time, in memory that does not grow with images × classes.
class CalibrationTally {
public:
    CalibrationTally(std::size_t classes, int bins);

    /// `logProbabilities` is a log-softmax; the first of its largest values is the prediction.
    void add(std::span<const double> logProbabilities, std::int32_t label);
    /// The same from the softmax itself. A prediction and a loss do not survive rounding, so they come apart.
    void add(std::span<const double> probabilities, std::int32_t label, std::size_t predicted, double loss);
    /// With equal-width bins. None with no images: no rows means undefined, not 0.
    std::optional<Calibration> result() const;

    struct Diagram {
        std::vector<ReliabilityBin> bins;
        std::vector<std::optional<Estimate>> accuracies;
        double ece = 0;
        double noiseFloor = 0;
        double mce = 0;
    };
    /// It needs an image.
    Diagram diagram(Binning binning) const;

private:
    struct Answer {
        double confidence = 0;
        bool right = false;

        bool operator<(const Answer& other) const { return confidence < other.confidence; }
    };
    struct Bin {
        double high = 0;
        std::size_t count = 0;
        std::size_t right = 0;
        double confidenceSum = 0;
        ChanceGap chanceGap;

        void add(Answer answer);
    };

    void addToClasses(std::span<const double> probabilities, std::size_t label);
    void remember(Answer answer);
    std::vector<Answer> sortedAnswers() const;
    /// The noise floor is most of the cost, and result() has no use for it.
    std::vector<Bin> equalCountBins(bool withNoiseFloor) const;
    Diagram diagramOf(const std::vector<Bin>& bins) const;
    double classwiseEce() const;

    std::size_t classes_;
    std::vector<Bin> bins_;
    std::vector<double>
        classGaps_; ///< For each bin, then class k: the sum of p_k, less the images of class k.
    std::vector<double> probabilities_; ///< Reused from image to image.
    std::vector<Answer> answers_;
    std::size_t sortedCount_ = 0; ///< How many of `answers_`, from the start, are in order.
    double nllSum_ = 0;
    double brierSum_ = 0;
};

} // namespace oodscope
