// A separable convolution whose kernel widens with the reduction. To give the levels that models were trained
// and measured on, it rounds where Pillow does: weights to 22 bits, and pixels to 8 after each axis.
// Width goes first. Pillow 13 starts with the height of some tall pictures, and so rounds those differently.
#include "images/resample.h"

#include "core/wide_vectors.h"
#include "images/opencv.h"

#include <opencv2/core.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

namespace oodscope::images {
namespace {

constexpr int weightBits = 22;
constexpr std::int32_t half = 1 << (weightBits - 1);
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

constexpr int bandHeight = 16;
/// A number for each row of a band.
using Column [[gnu::vector_size(bandHeight * sizeof(std::int32_t)), gnu::aligned(sizeof(std::int32_t)),
               gnu::may_alias]] = std::int32_t;

/// Turns a band on its side, with each pixel in the low three bytes of a word.
void gatherColumns(const cv::Mat& band, std::int32_t* words) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::ptrdiff_t stretch = 16; // Less than a cache line.
    constexpr std::ptrdiff_t ahead = 128;  // The processor does not follow this many rows by itself.
    const std::ptrdiff_t last = band.cols / channels - 1;
    const int rows = band.rows;
    const std::size_t stride = band.step;
    for (std::ptrdiff_t first = 0; first < last; first += stretch) {
        const std::ptrdiff_t end = std::min(first + stretch, last);
        const std::uint8_t* pixels = band.data;
        for (int row = 0; row < rows; ++row, pixels += stride) {
            __builtin_prefetch(pixels + std::min(first + ahead, last) * channels);
#pragma GCC unroll 16
            for (std::ptrdiff_t x = first; x < end; ++x) {
                std::memcpy(&words[x * bandHeight + row], pixels + x * channels, sizeof(*words));
            }
        }
    }
    // No fourth byte need follow the last pixel.
    for (int row = 0; row < rows; ++row) {
        std::memcpy(&words[last * bandHeight + row], band.ptr(row) + last * channels, channels);
    }
}

OODSCOPE_WIDE_VECTORS void blendColumns(const std::int32_t* words, const Blends& blends, cv::Mat& band) {
    const int rows = band.rows;
    const std::size_t stride = band.step;
    for (int pixel = 0; pixel < blends.length(); ++pixel) {
        const auto* column = reinterpret_cast<const Column*>(words) + blends.firstSource(pixel);
        Column sums[channels]{};
        for (const std::int32_t weight : blends.weights(pixel)) {
            sums[0] += weight * (*column & 0xFF);
            sums[1] += weight * (*column >> 8 & 0xFF);
            sums[2] += weight * (*column++ >> 16 & 0xFF);
        }
        Column blended{};
        for (int channel = 0; channel < channels; ++channel) {
            Column level = (sums[channel] + half) >> weightBits;
            level = level < 0 ? Column{} : level;
            blended |= (level > 255 ? Column{} + 255 : level) << (8 * channel);
        }
        std::uint8_t* target = band.ptr(0, pixel * channels);
        for (int row = 0; row < rows; ++row, target += stride) {
            const std::int32_t word = blended[row];
            std::memcpy(target, &word, channels);
        }
    }
}

void resizeHorizontally(const cv::Mat& source, const Blends& blends, cv::Mat& target) {
    if (blends.isCopy()) {
        source.copyTo(target);
        return;
    }
    target.create(source.rows, blends.length() * channels, CV_8U);
    cv::Mat words =
        cv::Mat::zeros(source.cols / channels, bandHeight, CV_32S); // Aligned, as a vector is not.
    for (int top = 0; top < source.rows; top += bandHeight) {
        const cv::Range rows(top, std::min(top + bandHeight, source.rows));
        cv::Mat band = target.rowRange(rows);
        gatherColumns(source.rowRange(rows), words.ptr<std::int32_t>());
        blendColumns(words.ptr<std::int32_t>(), blends, band);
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
