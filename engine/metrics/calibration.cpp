#include "metrics/calibration.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace oodscope {
namespace {

double lowEdge(int bin, int bins) {
    return static_cast<double>(bin) / bins;
}

template <typename Value>
void sortTail(std::vector<Value>& values, std::size_t sortedCount) {
    const auto tail = values.begin() + static_cast<std::ptrdiff_t>(sortedCount);
    std::sort(tail, values.end());
    std::inplace_merge(values.begin(), tail, values.end());
}

} // namespace

int binOf(double probability, int bins) {
    if (!(probability > 0)) {
        return 0;
    }
    // The product may round across an edge, so the edges that ReliabilityBin reports have the last word.
    const int bin = std::min(static_cast<int>(std::min(probability, 1.0) * bins), bins - 1);
    return bin > 0 && probability <= lowEdge(bin, bins) ? bin - 1 : bin;
}

CalibrationTally::CalibrationTally(std::size_t classes, int bins) : classes_(classes) {
    if (bins < 1) {
        throw std::invalid_argument("calibration needs at least one bin");
    }
    bins_.resize(static_cast<std::size_t>(bins));
    classGaps_.resize(bins_.size() * classes);
}

void CalibrationTally::add(std::span<const double> logProbabilities, std::int32_t label) {
    if (logProbabilities.size() != classes_ || label < 0 || std::cmp_greater_equal(label, classes_)) {
        throw std::invalid_argument("a prediction or its label does not fit the tally's classes");
    }
    const auto top = std::ranges::max_element(logProbabilities);
    const Answer answer{std::min(std::exp(*top), 1.0), top - logProbabilities.begin() == label};
    if (std::isnan(answer.confidence)) {
        throw std::invalid_argument("a prediction is not a number");
    }

    Bin& bin = bins_[static_cast<std::size_t>(binOf(answer.confidence, static_cast<int>(bins_.size())))];
    ++bin.count;
    bin.right += answer.right ? 1 : 0;
    bin.confidenceSum += answer.confidence;
    bin.chanceGap.add(answer.confidence);

    nllSum_ -= logProbabilities[static_cast<std::size_t>(label)];
    addToClasses(logProbabilities, static_cast<std::size_t>(label));
    remember(answer);
}

void CalibrationTally::addToClasses(std::span<const double> logProbabilities, std::size_t label) {
    const auto bins = static_cast<int>(bins_.size());
    double brier = 0;
    for (std::size_t k = 0; k < classes_; ++k) {
        const double probability = std::exp(logProbabilities[k]);
        const double gap = probability - (k == label ? 1 : 0);
        classGaps_[static_cast<std::size_t>(binOf(probability, bins)) * classes_ + k] += gap;
        brier += gap * gap;
    }
    brierSum_ += brier;
}

// Keeping all but a short tail in order makes result() a merge instead of a full sort.
void CalibrationTally::remember(Answer answer) {
    constexpr std::size_t sortedPerUnsorted = 16;
    answers_.push_back(answer);
    if ((answers_.size() - sortedCount_) * sortedPerUnsorted > sortedCount_) {
        sortTail(answers_, sortedCount_);
        sortedCount_ = answers_.size();
    }
}

std::vector<CalibrationTally::Answer> CalibrationTally::sortedAnswers() const {
    std::vector<Answer> sorted = answers_;
    sortTail(sorted, sortedCount_);
    return sorted;
}

// Bin b ends with the ⌈b·n ÷ bins⌉-th smallest confidence, and takes all that tie with it.
double CalibrationTally::adaptiveEce() const {
    const std::vector<Answer> sorted = sortedAnswers();
    double gaps = 0;
    auto answer = sorted.begin();
    for (std::size_t bin = 1; bin <= bins_.size(); ++bin) {
        const double high = sorted[(bin * sorted.size() - 1) / bins_.size()].confidence;
        double gap = 0;
        for (; answer != sorted.end() && answer->confidence <= high; ++answer) {
            gap += answer->confidence - (answer->right ? 1 : 0);
        }
        gaps += std::abs(gap);
    }
    return gaps / static_cast<double>(sorted.size());
}

double CalibrationTally::classwiseEce() const {
    double gaps = 0;
    for (const double gap : classGaps_) {
        gaps += std::abs(gap);
    }
    return gaps / static_cast<double>(answers_.size() * classes_);
}

std::optional<Calibration> CalibrationTally::result() const {
    if (answers_.empty()) {
        return std::nullopt;
    }
    const auto total = static_cast<double>(answers_.size());
    const auto bins = static_cast<int>(bins_.size());
    Calibration calibration{.count = answers_.size(),
                            .adaptiveEce = adaptiveEce(),
                            .classwiseEce = classwiseEce(),
                            .nll = nllSum_ / total,
                            .brier = brierSum_ / total};
    std::size_t right = 0;
    for (int index = 0; index < bins; ++index) {
        const Bin& bin = bins_[static_cast<std::size_t>(index)];
        const auto divisor = static_cast<double>(std::max<std::size_t>(bin.count, 1));
        const double gap = std::abs(static_cast<double>(bin.right) - bin.confidenceSum);
        calibration.bins.push_back({lowEdge(index, bins), lowEdge(index + 1, bins), bin.count,
                                    bin.confidenceSum / divisor, static_cast<double>(bin.right) / divisor});
        right += bin.right;
        calibration.meanConfidence += bin.confidenceSum / total;
        calibration.ece += gap / total;
        calibration.eceNoiseFloor += bin.chanceGap.expected() / total;
        calibration.mce = std::max(calibration.mce, gap / divisor);
    }
    calibration.accuracy = static_cast<double>(right) / total;
    return calibration;
}

} // namespace oodscope
