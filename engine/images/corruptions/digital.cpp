#include "images/corruptions/kinds.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <span>

namespace oodscope::images {

// Raises HSV's value, and keeps hue and saturation.
void withBrightness(cv::Mat& pixels, Dose& dose) {
    const double added = 255 * dose.amount({0.05, 0.1, 0.15, 0.2, 0.3}, {0.1, 0.2, 0.3, 0.4, 0.5});
    const std::size_t channels = pixels.elemSize();
    for (std::size_t index = 0; index < pixels.total(); ++index) {
        const std::span pixel(pixels.data + index * channels, channels);
        const double value = std::ranges::max(pixel);
        const double raised = std::min(value + added, 255.0);
        for (std::uint8_t& level : pixel) {
            level = cv::saturate_cast<std::uint8_t>(value > 0 ? level * raised / value : raised);
        }
    }
}

void withLowContrast(cv::Mat& pixels, Dose& dose) {
    scaleContrast(pixels, dose.amount({0.75, 0.5, 0.4, 0.3, 0.15}, {0.4, 0.3, 0.2, 0.1, 0.05}));
}

void withLargePixels(cv::Mat& pixels, Dose& dose) {
    const double side = dose.side / dose.length({1.1, 1.2, 1.35, 1.55, 1.8}, {1.7, 2, 2.5, 3.3, 4});
    const cv::Mat coarse = resized(pixels, withSideBetween(pixels.size(), side, side));
    cv::resize(coarse, pixels, pixels.size(), 0, 0, cv::INTER_NEAREST_EXACT);
}

void withJpegCompression(cv::Mat& pixels, Dose& dose) {
    const auto swapRedAndBlue = [&pixels] {
        if (pixels.channels() > 1) {
            cv::cvtColor(pixels, pixels, cv::COLOR_RGB2BGR);
        }
    };
    const int quality = cvRound(dose.amount({80, 65, 52, 40, 30}, {25, 18, 15, 10, 7}));
    std::vector<std::uint8_t> file;
    swapRedAndBlue();
    cv::imencode(".jpg", pixels, file, {cv::IMWRITE_JPEG_QUALITY, quality});
    pixels = cv::imdecode(file, cv::IMREAD_UNCHANGED);
    swapRedAndBlue();
}

} // namespace oodscope::images
