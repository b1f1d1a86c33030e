#include "images/edits.h"

#include "images/corrupt.h"
#include "images/filters.h"
#include "images/opencv.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace oodscope {
namespace {

constexpr std::uint64_t seed = 0x5EED0F7AB5EED;

/// The corners that come into view get the colour of the rim, which is most often the background's.
void rotate(cv::Mat& pixels, double degrees) {
    cv::Mat rim = cv::Mat::zeros(pixels.size(), CV_8U);
    cv::rectangle(rim, cv::Rect({}, pixels.size()), 1);
    const cv::Point2f centre = cv::Point2f(cv::Point(pixels.cols - 1, pixels.rows - 1)) / 2;
    cv::Mat turned;
    cv::warpAffine(pixels, turned, cv::getRotationMatrix2D(centre, -degrees, 1), pixels.size(),
                   cv::INTER_LINEAR, cv::BORDER_CONSTANT, cv::mean(pixels, rim));
    pixels = turned;
}

cv::Mat matOf(const PixelSlopes& slopes) {
    return cv::Mat(slopes.rgb).reshape(Picture::channels, slopes.size.height);
}

} // namespace

Picture editedBeforePush(Picture picture, const Picture& partner, const LabEdits& edits) {
    const auto shareOf = [&edits](Knob knob) { return edits[knob] / 100.0; };
    if (edits.moves(Knob::Blend)) {
        std::ranges::transform(picture.rgb, partner.rgb, picture.rgb.begin(),
                               [share = shareOf(Knob::Blend)](double own, double other) {
                                   return cv::saturate_cast<std::uint8_t>(own + share * (other - own));
                               });
    }
    picture = images::changed(std::move(picture), [&](cv::Mat& pixels) {
        if (edits.moves(Knob::Rotate)) {
            rotate(pixels, edits[Knob::Rotate]);
        }
        if (edits.moves(Knob::Blur)) {
            images::gaussianBlur(pixels, shareOf(Knob::Blur) * images::sideOf(pixels.size()) / 10);
        }
        if (edits.moves(Knob::Contrast)) {
            images::scaleContrast(pixels, shareOf(Knob::Contrast));
        }
    });
    picture = corrupted(std::move(picture), {edits.corruption, edits[Knob::Corruption]}, seed);
    if (!edits.moves(Knob::Noise)) {
        return picture;
    }
    return images::changed(std::move(picture), [&](cv::Mat& pixels) {
        cv::RNG random(seed);
        images::addGaussianNoise(pixels, shareOf(Knob::Noise), random);
    });
}

Picture pushed(Picture picture, const PixelSlopes& slopes, int levels) {
    images::prepareOpenCv();
    cv::Mat fitted;
    cv::resize(matOf(slopes), fitted, {picture.size.width, picture.size.height}, 0, 0, cv::INTER_NEAREST);
    const auto* slope = fitted.ptr<float>();
    for (std::uint8_t& level : picture.rgb) {
        level = cv::saturate_cast<std::uint8_t>(level + (*slope > 0 ? levels : *slope < 0 ? -levels : 0));
        ++slope;
    }
    return picture;
}

HeatMap saliencyOf(const PixelSlopes& slopes) {
    images::prepareOpenCv();
    cv::Mat steepness;
    cv::transform(cv::Mat(cv::abs(matOf(slopes))), steepness, cv::Matx13f(1, 1, 1));
    // A single pixel's slope is mostly noise.
    images::gaussianBlur(steepness, std::max(0.7, images::sideOf(steepness.size()) / 75));

    std::vector<float> values(steepness.begin<float>(), steepness.end<float>());
    const auto steep = values.begin() + std::ssize(values) * 99 / 100;
    std::ranges::nth_element(values, steep);
    cv::Mat heat;
    steepness.convertTo(heat, CV_8U, *steep > 0 ? 255.0 / *steep : 0);
    return {slopes.size, {heat.begin<std::uint8_t>(), heat.end<std::uint8_t>()}};
}

} // namespace oodscope
