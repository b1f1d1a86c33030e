#include "images/corruptions/kinds.h"

#include <opencv2/imgproc.hpp>

#include <cmath>

namespace oodscope::images {
namespace {

/// Each pixel takes its value from this far away. The offsets may be on a coarser grid.
void displace(cv::Mat& pixels, const cv::Mat& offsets, cv::InterpolationFlags interpolation) {
    cv::Mat_<cv::Vec2f> sources;
    cv::resize(offsets, sources, pixels.size(), 0, 0, interpolation);
    for (int y = 0; y < sources.rows; ++y) {
        for (int x = 0; x < sources.cols; ++x) {
            sources(y, x) += cv::Vec2f(static_cast<float>(x), static_cast<float>(y));
        }
    }
    cv::Mat moved;
    cv::remap(pixels, moved, sources, cv::noArray(), interpolation, cv::BORDER_REFLECT);
    pixels = moved;
}

cv::Mat randomOffsets(const cv::Mat& pixels, double reach, cv::RNG& random) {
    cv::Mat offsets(Dose::grainOf(pixels), CV_32FC2);
    random.fill(offsets, cv::RNG::UNIFORM, cv::Scalar::all(-reach), cv::Scalar::all(reach));
    return offsets;
}

} // namespace

// Frosted glass: each spot shows a random spot nearby, between two blurs.
void withGlassBlur(cv::Mat& pixels, Dose& dose) {
    const double sigma = dose.length({0.3, 0.35, 0.4, 0.45, 0.5}, {0.7, 0.9, 1, 1.1, 1.5});
    const double reach = dose.length({0.56, 0.64, 0.76, 0.95, 1.3}, {1.4, 2.2, 3.4, 4.4, 5.5});
    gaussianBlur(pixels, sigma);
    displace(pixels, randomOffsets(pixels, reach, dose.random), cv::INTER_NEAREST);
    gaussianBlur(pixels, sigma);
}

// Small regions are stretched and squeezed.
void withElasticTransform(cv::Mat& pixels, Dose& dose) {
    cv::Mat offsets = randomOffsets(pixels, 1, dose.random);
    gaussianBlur(offsets, 2 + sideOf(offsets.size()) / 75);
    const double meanLength = cv::norm(offsets) / sideOf(offsets.size());
    const double wanted = dose.length({0.5, 0.75, 1, 1.3, 1.6}, {2, 3, 4, 5.5, 7});
    displace(pixels, offsets * (wanted / std::max(meanLength, 1e-9)), cv::INTER_LINEAR);
}

} // namespace oodscope::images
