#include "images/corrupt.h"

#include "core/error.h"
#include "images/corruptions/kinds.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <random>

namespace oodscope {
namespace images {
namespace {

constexpr double smallSide = 32;
constexpr double largeSide = 224;

/// In the order of CorruptionKind.
constexpr std::array<void (*)(cv::Mat&, Dose&), corruptionNames.size()> corrupters{withGaussianNoise,
                                                                                   withShotNoise,
                                                                                   withImpulseNoise,
                                                                                   withDefocusBlur,
                                                                                   withGlassBlur,
                                                                                   withMotionBlur,
                                                                                   withZoomBlur,
                                                                                   withSnow,
                                                                                   withFrost,
                                                                                   withFog,
                                                                                   withBrightness,
                                                                                   withLowContrast,
                                                                                   withElasticTransform,
                                                                                   withLargePixels,
                                                                                   withJpegCompression};

} // namespace

double Dose::amount(const Levels& small, const Levels& large) const {
    const double way = std::clamp(std::log(side / smallSide) / std::log(largeSide / smallSide), 0.0, 1.0);
    return amount(small) * std::pow(amount(large) / amount(small), way);
}

double Dose::length(const Levels& small, const Levels& large) const {
    return amount(small, large) * std::max(1.0, side / largeSide);
}

cv::Size Dose::grainOf(const cv::Mat& pixels) {
    return withSideBetween(pixels.size(), 1, largeSide);
}

} // namespace images

Picture corrupted(Picture picture, Corruption corruption, std::uint64_t seed) {
    if (corruption.severity == 0) {
        return picture;
    }
    // OpenCV's warps hold coordinates in 16 bits.
    if (std::max(picture.size.width, picture.size.height) >= SHRT_MAX) {
        throw InputError("it has a side of 32,767 pixels or more, which is too long to corrupt");
    }
    return images::changed(std::move(picture), [&](cv::Mat& pixels) {
        // OpenCV's generator starts alike from seeds that are alike.
        images::Dose dose{corruption.severity, images::sideOf(pixels.size()),
                          cv::RNG(std::mt19937_64(seed)())};
        images::corrupters.at(static_cast<std::size_t>(corruption.kind))(pixels, dose);
    });
}

} // namespace oodscope
