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

} // namespace

bool canEncodeAs(const std::filesystem::path& name) {
    return formatOf(name) != nullptr;
}

std::vector<std::uint8_t> encoded(Picture picture, const std::filesystem::path& name) {
    images::prepareOpenCv();
    cv::Mat pixels = images::matOf(picture);
    cv::cvtColor(pixels, pixels, cv::COLOR_RGB2BGR);
    const Format* format = formatOf(name);
    std::vector<std::uint8_t> bytes;
    if (format == nullptr || !cv::imencode(format->extension, pixels, bytes, format->settings)) {
        throw InputError("it cannot be written in the format that its name stands for");
    }
    return bytes;
}

} // namespace oodscope
