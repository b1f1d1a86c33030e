// A separable convolution whose kernel widens with the reduction. To give the levels that models were trained
// and measured on, it rounds where Pillow does: weights to 22 bits, and pixels to 8 after each axis.
// Width goes first. Pillow 13 starts with the height of some tall pictures, and so rounds those differently.
#include "images/resample.h"

#include "core/wide_vectors.h"
#include "images/opencv.h"

#include <opencv2/core.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace oodscope::images {
namespace {

constexpr int weightBits = 22;
constexpr int channels = Picture::channels;

double triangle(double distance) {
    return std::max(0.0, 1 - distance);
}

/// Keys' cubic with a = −0.5.
double cubic(double distance) {
    if (distance < 1) {
        return (1.5 * distance - 2.5) * distance * distance + 1;
    }
    return distance < 2 ? -0.5 * (((distance - 5) * distance + 8) * distance - 4) : 0;
}

/// For each pixel of a window, the run of source pixels that it blends and their weights.
class Blends {
public:
    Blends(int sourceLength, Window window, Interpolation interpolation)
        : isCopy_(window.resized == sourceLength) {
        if (isCopy_) {
            source_ = {static_cast<int>(window.first), static_cast<int>(window.first) + window.length};
            return;
        }
        const bool isCubic = interpolation == Interpolation::Bicubic;
        const double step = sourceLength / static_cast<double>(window.resized);
        const double widening = std::max(step, 1.0);
        const double narrowing = 1 / widening;
        const double reach = (isCubic ? 2 : 1) * widening;
        const auto nearest = [&](double position) {
            return std::clamp(static_cast<int>(std::floor(position + 0.5)), 0, sourceLength);
        };
        std::vector<double> exact;
        for (std::int64_t pixel = window.first; pixel < window.first + window.length; ++pixel) {
            const double centre = (static_cast<double>(pixel) + 0.5) * step;
            const cv::Range run(nearest(centre - reach), nearest(centre + reach));
            exact.clear();
            for (int source = run.start; source < run.end; ++source) {
                const double distance = std::abs((source - centre + 0.5) * narrowing);
                exact.push_back(isCubic ? cubic(distance) : triangle(distance));
            }
            append(run, exact);
        }
        source_ = {runs_.front().source.start, runs_.back().source.end};
    }

    bool isCopy() const { return isCopy_; }
    /// The source pixels that any blend reads.
    cv::Range source() const { return source_; }
    int length() const { return isCopy_ ? source_.size() : static_cast<int>(runs_.size()); }
    /// Counted from the start of source().
    int firstSource(int pixel) const { return runs_[pixel].source.start - source_.start; }
    std::span<const std::int32_t> weights(int pixel) const {
        return std::span(weights_).subspan(runs_[pixel].firstWeight, runs_[pixel].source.size());
    }

private:
    struct Run {
        cv::Range source;
        std::size_t firstWeight = 0;
    };

    void append(cv::Range run, std::span<const double> exact) {
        runs_.push_back({run, weights_.size()});
        const double total = std::accumulate(exact.begin(), exact.end(), 0.0);
        for (const double weight : exact) {
            weights_.push_back(static_cast<std::int32_t>(std::lround(weight / total * (1 << weightBits))));
        }
    }

    bool isCopy_;
    cv::Range source_;
    std::vector<Run> runs_;
    std::vector<std::int32_t> weights_;
};

/// The fixed count lets the compiler vectorise the loops.
template <std::size_t Count>
[[gnu::always_inline]] inline void blendSamples(const std::uint8_t* line, std::size_t stride,
                                                std::span<const std::int32_t> weights, std::uint8_t* out) {
    std::array<std::int32_t, Count> sums{};
    for (const std::int32_t weight : weights) {
        for (std::size_t sample = 0; sample < Count; ++sample) {
            sums[sample] += weight * line[sample];
        }
        line += stride;
    }
    constexpr std::int32_t half = 1 << (weightBits - 1);
    for (std::size_t sample = 0; sample < Count; ++sample) {
        out[sample] =
            static_cast<std::uint8_t>(std::min(std::max((sums[sample] + half) >> weightBits, 0), 255));
    }
}

OODSCOPE_WIDE_VECTORS void blendLines(const std::uint8_t* firstLine, std::size_t stride,
                                      std::span<const std::int32_t> weights, std::span<std::uint8_t> out) {
    constexpr std::size_t block = 32;
    if (out.size() < block) {
        for (std::size_t start = 0; start < out.size(); ++start) {
            blendSamples<1>(firstLine + start, stride, weights, &out[start]);
        }
        return;
    }
    for (std::size_t next = 0; next < out.size(); next += block) {
        const std::size_t start =
            std::min(next, out.size() - block); // The last block overlaps the one before.
        blendSamples<block>(firstLine + start, stride, weights, &out[start]);
    }
}

// In the two passes, matrices hold single samples: three columns to a pixel.

void resizeVertically(const cv::Mat& source, const Blends& blends, cv::Mat& target) {
    if (blends.isCopy()) {
        source.copyTo(target);
        return;
    }
    target.create(blends.length(), source.cols, CV_8U);
    for (int row = 0; row < target.rows; ++row) {
        blendLines(source.ptr(blends.firstSource(row)), source.step, blends.weights(row),
                   {target.ptr(row), static_cast<std::size_t>(target.cols)});
    }
}

/// Transposes a band of rows at a time, which makes each column of pixels a line that blends as rows do.
void resizeHorizontally(const cv::Mat& source, const Blends& blends, cv::Mat& target) {
    if (blends.isCopy()) {
        source.copyTo(target);
        return;
    }
    constexpr int bandHeight = 32;
    target.create(source.rows, blends.length() * channels, CV_8U);
    cv::Mat columns;
    cv::Mat blended;
    for (int top = 0; top < source.rows; top += bandHeight) {
        const cv::Range band(top, std::min(top + bandHeight, source.rows));
        cv::transpose(source.rowRange(band), columns);
        blended.create(target.cols, band.size(), CV_8U);
        const auto lineLength = static_cast<std::size_t>(band.size()) * channels;
        for (int column = 0; column < blends.length(); ++column) {
            blendLines(columns.ptr(blends.firstSource(column) * channels), lineLength, blends.weights(column),
                       {blended.ptr(column * channels), lineLength});
        }
        cv::transpose(blended, target.rowRange(band));
    }
}

} // namespace

void resample(const Picture& picture, Window columns, Window rows, Interpolation interpolation,
              std::span<std::uint8_t> rgb) {
    prepareOpenCv();
    const auto [width, height] = picture.size;
    const Blends across(width, columns, interpolation);
    const Blends down(height, rows, interpolation);
    // A matrix has no read-only form.
    const cv::Mat whole(height, width * channels, CV_8U, const_cast<std::uint8_t*>(picture.rgb.data()));
    const cv::Mat source =
        whole(down.source(), cv::Range(across.source().start * channels, across.source().end * channels));
    cv::Mat target(rows.length, columns.length * channels, CV_8U, rgb.data());

    // Widening a tall strip first would make it huge.
    constexpr int tallRatio = 100;
    cv::Mat halfway;
    if (height > width * tallRatio && rows.resized < height) {
        resizeVertically(source, down, halfway);
        resizeHorizontally(halfway, across, target);
    } else {
        resizeHorizontally(source, across, halfway);
        resizeVertically(halfway, down, target);
    }
}

} // namespace oodscope::images
