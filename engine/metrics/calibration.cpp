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

void checkFits(std::size_t probabilities, std::int32_t label, std::size_t classes) {
    if (probabilities != classes || label < 0 || std::cmp_greater_equal(label, classes)) {
        throw std::invalid_argument("a prediction or its label does not fit the tally's classes");
    }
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
    for (int bin = 0; bin < bins; ++bin) {
        bins_[static_cast<std::size_t>(bin)].high = lowEdge(bin + 1, bins);
    }
    classGaps_.resize(bins_.size() * classes);
}

void CalibrationTally::Bin::add(Answer answer) {
    ++count;
    right += answer.right ? 1 : 0;
    confidenceSum += answer.confidence;
}

void CalibrationTally::add(std::span<const double> logProbabilities, std::int32_t label) {
    checkFits(logProbabilities.size(), label, classes_);
    probabilities_.resize(classes_);
    std::ranges::transform(logProbabilities, probabilities_.begin(),
                           [](double log) { return std::exp(log); });
    const auto predicted = std::ranges::max_element(logProbabilities) - logProbabilities.begin();
    add(probabilities_, label, static_cast<std::size_t>(predicted),
        -logProbabilities[static_cast<std::size_t>(label)]);
}

void CalibrationTally::add(std::span<const double> probabilities, std::int32_t label, std::size_t predicted,
                           double loss) {
    checkFits(probabilities.size(), label, classes_);
    const Answer answer{std::min(probabilities[predicted], 1.0), std::cmp_equal(predicted, label)};
    if (std::isnan(answer.confidence)) {
        throw std::invalid_argument("a prediction is not a number");
    }
    Bin& bin = bins_[static_cast<std::size_t>(binOf(answer.confidence, static_cast<int>(bins_.size())))];
    bin.add(answer);
    bin.chanceGap.add(answer.confidence);
    nllSum_ += loss;
    addToClasses(probabilities, static_cast<std::size_t>(label));
    remember(answer);
}

void CalibrationTally::addToClasses(std::span<const double> probabilities, std::size_t label) {
    const auto bins = static_cast<int>(bins_.size());
    const double firstEdge = bins_.front().high;
    double brier = 0;
    for (std::size_t k = 0; k < classes_; ++k) {
        const double probability = probabilities[k];
        const double gap = probability - (k == label ? 1 : 0);
        // With many classes nearly all are in the first bin.
        const int bin = probability <= firstEdge ? 0 : binOf(probability, bins);
        classGaps_[static_cast<std::size_t>(bin) * classes_ + k] += gap;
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
std::vector<CalibrationTally::Bin> CalibrationTally::equalCountBins(bool withNoiseFloor) const {
    const std::vector<Answer> sorted = sortedAnswers();
    std::vector<Bin> bins;
    auto answer = sorted.begin();
    for (std::size_t number = 1; number <= bins_.size(); ++number) {
        Bin bin{.high = sorted[(number * sorted.size() - 1) / bins_.size()].confidence};
        for (; answer != sorted.end() && answer->confidence <= bin.high; ++answer) {
            bin.add(*answer);
            if (withNoiseFloor) {
                bin.chanceGap.add(answer->confidence);
            }
        }
        if (bin.count > 0) {
            bins.push_back(std::move(bin));
        }
    }
    return bins;
}

CalibrationTally::Diagram CalibrationTally::diagramOf(const std::vector<Bin>& bins) const {
    const auto total = static_cast<double>(answers_.size());
    Diagram result;
    for (double low = 0; const Bin& bin : bins) {
        const auto divisor = static_cast<double>(std::max<std::size_t>(bin.count, 1));
        const double gap = std::abs(static_cast<double>(bin.right) - bin.confidenceSum);
        result.bins.push_back({std::exchange(low, bin.high), bin.high, bin.count, bin.confidenceSum / divisor,
                               static_cast<double>(bin.right) / divisor});
        result.accuracies.push_back(bin.count > 0 ? std::optional(shareOf(bin.right, bin.count))
                                                  : std::nullopt);
        result.ece += gap / total;
        result.noiseFloor += bin.chanceGap.expected() / total;
        result.mce = std::max(result.mce, gap / divisor);
    }
    return result;
}

CalibrationTally::Diagram CalibrationTally::diagram(Binning binning) const {
    return binning == Binning::EqualWidth ? diagramOf(bins_) : diagramOf(equalCountBins(true));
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
    std::size_t right = 0;
    double confidenceSum = 0;
    for (const Bin& bin : bins_) {
        right += bin.right;
        confidenceSum += bin.confidenceSum;
    }
    Diagram equalWidth = diagramOf(bins_);
    return Calibration{.count = answers_.size(),
                       .accuracy = static_cast<double>(right) / total,
                       .meanConfidence = confidenceSum / total,
                       .ece = equalWidth.ece,
                       .eceNoiseFloor = equalWidth.noiseFloor,
                       .mce = equalWidth.mce,
                       .adaptiveEce = diagramOf(equalCountBins(false)).ece,
                       .classwiseEce = classwiseEce(),
                       .nll = nllSum_ / total,
                       .brier = brierSum_ / total,
                       .bins = std::move(equalWidth.bins)};
}

} // namespace oodscope
