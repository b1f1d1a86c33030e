#include "images/encode.h"

#include "core/error.h"
#include "core/text.h"
#include "images/opencv.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <map>

namespace oodscope {
namespace {

struct Format {
    std::string extension;
    std::vector<int> settings;
};

const Format* formatOf(const std::filesystem::path& name) {
    static const Format jpeg{".jpg",
                             {cv::IMWRITE_JPEG_QUALITY, 100, cv::IMWRITE_JPEG_SAMPLING_FACTOR,
                              cv::IMWRITE_JPEG_SAMPLING_FACTOR_444}};
    // OpenCV writes WebP and TIFF without loss unless it is told otherwise.
    static const std::map<std::string, Format> formats{
        {".png", {".png"}}, {".bmp", {".bmp"}}, {".tif", {".tif"}}, {".tiff", {".tif"}}, {".webp", {".webp"}},
        {".jpg", jpeg},     {".jpeg", jpeg},    {".jpe", jpeg},     {".jfif", jpeg}};
    const auto found = formats.find(asciiLower(name.extension().string()));
    return found == formats.end() ? nullptr : &found->second;
}

/// In the order that OpenCV's encoders take. It shares the picture's memory.
cv::Mat turnedToBgr(Picture& picture) {
    images::prepareOpenCv();
    cv::Mat pixels = images::matOf(picture);
    cv::cvtColor(pixels, pixels, cv::COLOR_RGB2BGR);
    return pixels;
}

} // namespace

bool canEncodeAs(const std::filesystem::path& name) {
    return formatOf(name) != nullptr;
}

std::vector<std::uint8_t> encoded(Picture picture, const std::filesystem::path& name) {

    const Format* format = formatOf(name);
    std::vector<std::uint8_t> bytes;
    if (format == nullptr ||
        !cv::imencode(format->extension, turnedToBgr(picture), bytes, format->settings)) {
        throw InputError("it cannot be written in the format that its name stands for");
    }
    return bytes;
}

std::string encodeJpeg(Picture picture) {
    std::vector<std::uint8_t> bytes;
    cv::imencode(".jpg", turnedToBgr(picture), bytes, {cv::IMWRITE_JPEG_QUALITY, 88});
    return {bytes.begin(), bytes.end()};
}

void writePng(const std::filesystem::path& file, Picture picture) {
    if (!cv::imwrite(file.string(), turnedToBgr(picture))) {
        throw std::runtime_error("The image " + file.string() + " could not be written.");
    }
}

} // namespace oodscope
