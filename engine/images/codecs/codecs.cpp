#include "images/codecs/codecs.h"

#include "images/image_file.h"
#include "images/opencv.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace oodscope::images {

InputError undecodable(std::string_view format, std::string_view detail) {
    return InputError("the " + std::string(format) + " data is damaged or of an unsupported kind" +
                      (detail.empty() ? "" : " (" + std::string(detail) + ")"));
}

Picture overWhite(PixelSize size, std::span<const std::uint8_t> rgba) {
    Picture picture = blankPicture(size);
    std::uint8_t* out = picture.rgb.data();
    for (std::size_t pixel = 0; pixel < rgba.size(); pixel += 4) {
        for (std::size_t channel = 0; channel < Picture::channels; ++channel) {
            *out++ = 255 - multiplyLevels(255U - rgba[pixel + channel], rgba[pixel + 3]);
        }
    }
    return picture;
}

Picture decodeWithOpenCv(std::string_view format, std::string_view bytes, PixelSize size, SampleFacts facts) {
    const auto failure = [&] { return facts.looksCutOff ? InputError(endsEarly) : undecodable(format); };
    cv::Mat pixels;
    try {
        pixels = cv::imdecode(cv::_InputArray(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                              static_cast<int>(bytes.size())),
                              facts.mayHaveAlpha ? cv::IMREAD_UNCHANGED
                                                 : cv::IMREAD_COLOR | cv::IMREAD_IGNORE_ORIENTATION);
    } catch (const cv::Exception&) {
        throw failure();
    }
    if (PixelSize{pixels.cols, pixels.rows} != size || pixels.channels() == 2) {
        throw failure();
    }
    if (pixels.channels() == 1 && facts.isVideoRange) {
        constexpr double stretch = 255.0 / (235 - 16);
        pixels.convertTo(pixels, CV_8U, stretch / (1 << (facts.bits - 8)), -16 * stretch);
    } else if (pixels.depth() != CV_8U) {
        pixels.convertTo(pixels, CV_8U, 255.0 / ((1 << facts.bits) - 1));
    }
    if (pixels.channels() == 4) {
        cv::cvtColor(pixels, pixels, cv::COLOR_BGRA2RGBA);
        return overWhite(size, {pixels.data, size.area() * 4});
    }
    Picture picture = blankPicture(size);
    cv::cvtColor(pixels, matOf(picture), pixels.channels() == 1 ? cv::COLOR_GRAY2RGB : cv::COLOR_BGR2RGB);
    return picture;
}

} // namespace oodscope::images
