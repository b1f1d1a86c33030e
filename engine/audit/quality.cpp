#include "audit/quality.h"

#include "audit/quantile.h"

#include <cmath>
#include <functional>

namespace oodscope {
namespace {

constexpr float widestBlankRange = 4;
constexpr float brightestDarkLevel = 40;
constexpr float darkestWashedOutLevel = 190;
constexpr float widestSharpEdge = 1.45F;

/// A subject on a white ground, as in a catalogue: white nearly all the way round.
bool isCutOut(const ImageMeasures& image) {
    constexpr int side = ImageMeasures::side;
    int white = 0;
    for (int step = 0; step < side; ++step) {
        for (const int cell : {step, (side - 1) * side + step, step * side, step * side + side - 1}) {
            white += image.luma[cell] >= 245 ? 1 : 0;
        }
    }
    return white >= 3 * side;
}

/// What is usual in a set, for one measure: its quartiles, and far out from them.
class Usual {
public:
    using Measure = std::function<double(const ImageMeasures&)>;

    /// Nothing within `leastGap` of the median is unusual, however alike the rest are.
    Usual(std::span<const ImageMeasures* const> images, Measure measure, double leastGap)
        : measure_(std::move(measure)) {
        std::vector<double> values;
        for (const ImageMeasures* image : images) {
            if (image != nullptr) {
                values.push_back(measure_(*image));
            }
        }
        if (!values.empty()) {
            const double median = quantileOf(values, 0.5);
            const double lower = quantileOf(values, 0.25);
            const double upper = quantileOf(values, 0.75);
            least_ = std::min(lower - 3 * (upper - lower), median - leastGap);
            most_ = std::max(upper + 3 * (upper - lower), median + leastGap);
        }
    }

    bool isAbove(const ImageMeasures& image) const { return measure_(image) > most_; }
    bool isOutside(const ImageMeasures& image) const { return isAbove(image) || measure_(image) < least_; }

private:
    Measure measure_;
    double least_ = 0;
    double most_ = 0;
};

} // namespace

std::vector<FindingSet> judgeQuality(std::span<const ImageMeasures* const> images) {
    const Usual side(
        images, [](const ImageMeasures& image) { return std::log(image.size.area()) / 2; }, std::log(3));
    const Usual shape(
        images,
        [](const ImageMeasures& image) { return std::log(image.size.width) - std::log(image.size.height); },
        std::log(2.5));
    const Usual clipped(images, &ImageMeasures::clipped, 0.5);
    std::vector<FindingSet> findings(images.size());
    for (std::size_t index = 0; index < images.size(); ++index) {
        if (images[index] == nullptr) {
            continue;
        }
        const ImageMeasures& image = *images[index];
        FindingSet& found = findings[index];
        // A small mark on white paper is not washed out, nor a small light in the night dark.
        const bool isFlat = image.range < 100;

        const bool isBurnt =
            clipped.isAbove(image) && image.darkest > brightestDarkLevel * 1.5F && !isCutOut(image);
        // Only the first of these is said, since it explains the others.
        if (image.range <= widestBlankRange && image.brightest - image.darkest <= 4 * widestBlankRange) {
            found.add(Finding::Blank);
        } else if (isFlat && image.brightest <= brightestDarkLevel) {
            found.add(Finding::Dark);
        } else if ((isFlat && image.darkest >= darkestWashedOutLevel) || isBurnt) {
            found.add(Finding::BlownOut);
        } else if (image.edgeWidth > widestSharpEdge) {
            found.add(Finding::Blurred);
        }
        found.add(Finding::OddSize, side.isOutside(image) || shape.isOutside(image));
    }
    return findings;
}

std::vector<bool> thinClasses(std::span<const std::size_t> counts) {
    constexpr std::size_t fewestImages = 5;
    constexpr std::size_t timesUnderMedian = 10;
    std::vector<std::size_t> present(counts.begin(), counts.end());
    std::erase(present, 0);
    const std::size_t median = present.empty() ? 0 : quantileOf(present, 0.5);
    std::vector<bool> thin(counts.size());
    std::transform(counts.begin(), counts.end(), thin.begin(), [&](std::size_t count) {
        return count > 0 && (count < fewestImages || count * timesUnderMedian < median);
    });
    return thin;
}

} // namespace oodscope
