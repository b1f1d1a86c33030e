#include "images/filters.h"

#include "images/opencv.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace oodscope::images {
namespace {

bool isGrey(const Picture& picture) {
    for (auto pixel = picture.rgb.begin(); pixel != picture.rgb.end(); pixel += Picture::channels) {
        if (pixel[0] != pixel[1] || pixel[0] != pixel[2]) {
            return false;
        }
    }
    return true;
}

cv::Size scaled(cv::Size size, double factor) {
    return {std::max(1, cvRound(size.width * factor)), std::max(1, cvRound(size.height * factor))};
}

} // namespace

Picture changed(Picture picture, const std::function<void(cv::Mat&)>& change) {
    prepareOpenCv();
    const cv::Mat own = matOf(picture);
    cv::Mat pixels;
    if (isGrey(picture)) {
        cv::extractChannel(own, pixels, 0);
        change(pixels);
        cv::cvtColor(pixels, own, cv::COLOR_GRAY2RGB);
    } else {
        pixels = own;
        change(pixels);
        pixels.copyTo(own);
    }
    return picture;
}

double sideOf(cv::Size size) {
    return std::sqrt(static_cast<double>(size.width) * size.height);
}

cv::Size withSideBetween(cv::Size size, double least, double most) {
    return scaled(size, std::clamp(sideOf(size), least, most) / sideOf(size));
}

cv::Mat resized(const cv::Mat& values, cv::Size size) {
    cv::Mat result;
    cv::resize(values, result, size, 0, 0,
               sideOf(size) < sideOf(values.size()) ? cv::INTER_AREA : cv::INTER_LINEAR);
    return result;
}

void gaussianBlur(cv::Mat& values, double sigma) {
    // A wider blur leaves nothing that a smaller copy lacks, and there its cost does not grow with its width.
    constexpr double widest = 8;
    if (sigma <= widest) {
        cv::GaussianBlur(values, values, {}, sigma);
        return;
    }
    cv::Mat small = resized(values, scaled(values.size(), widest / sigma));
    cv::GaussianBlur(small, small, {}, widest);
    values = resized(small, values.size());
}

void addGaussianNoise(cv::Mat& pixels, double deviation, cv::RNG& random) {
    cv::Mat noise(1, pixels.cols * pixels.channels(), CV_32F);
    for (int y = 0; y < pixels.rows; ++y) {
        random.fill(noise, cv::RNG::NORMAL, 0, 255 * deviation);
        auto* row = pixels.ptr<std::uint8_t>(y);
        std::transform(row, row + noise.cols, noise.ptr<float>(), row, [](std::uint8_t level, float added) {
            return cv::saturate_cast<std::uint8_t>(static_cast<float>(level) + added);
        });
    }
}

void scaleContrast(cv::Mat& pixels, double factor) {
    const cv::Scalar means = cv::mean(pixels);
    cv::Mat table(256, 1, pixels.type());
    for (int level = 0; level < table.rows; ++level) {
        for (int channel = 0; channel < pixels.channels(); ++channel) {
            table.ptr<std::uint8_t>(level)[channel] =
                cv::saturate_cast<std::uint8_t>(means[channel] + factor * (level - means[channel]));
        }
    }
    cv::LUT(pixels, table, pixels);
}

} // namespace oodscope::images
