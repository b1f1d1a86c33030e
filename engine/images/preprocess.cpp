#include "images/preprocess.h"

#include "images/opencv.h"
#include "images/resample.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace oodscope {
namespace {

using images::Window;

/// Halves go to the even neighbour, as in Python.
std::int64_t roundToEven(double value) {
    return std::llrint(value);
}

/// Where the shorter of two lengths starts when it is centred on the longer.
std::int64_t centredStart(std::int64_t longer, std::int64_t shorter) {
    return roundToEven(static_cast<double>(longer - shorter) / 2);
}

/// ⌊side ÷ crop⌋. A crop that stands for a ratio, such as 224/232, must not fall one short by rounding.
std::int64_t beforeCrop(int side, double crop) {
    return static_cast<std::int64_t>(side / crop + 1e-9);
}

struct Resized {
    std::int64_t width = 0;
    std::int64_t height = 0;
};

/// The smallest size in the picture's own shape that covers the input before its crop.
Resized covering(PixelSize picture, const Preprocessing& preprocessing) {
    const std::int64_t width = beforeCrop(preprocessing.size.width, preprocessing.crop);
    const std::int64_t height = beforeCrop(preprocessing.size.height, preprocessing.crop);
    if (preprocessing.resize == Resize::Squash) {
        return {width, height};
    }
    if (width == height) { // torchvision truncates the longer side.
        const int shorter = std::min(picture.width, picture.height);
        return {width * picture.width / shorter, height * picture.height / shorter};
    }
    // timm, which alone has a rule for other shapes, rounds it.
    const double reduction =
        std::min(picture.width / static_cast<double>(width), picture.height / static_cast<double>(height));
    return {roundToEven(picture.width / reduction), roundToEven(picture.height / reduction)};
}

/// The largest size in the picture's own shape that fits the frame, as in Pillow's ImageOps.pad.
PixelSize contained(PixelSize picture, PixelSize frame) {
    const auto scaled = [](int side, int otherSide, int otherInFrame) {
        return std::max(1,
                        static_cast<int>(roundToEven(static_cast<double>(side) / otherSide * otherInFrame)));
    };
    if (std::int64_t{picture.width} * frame.height > std::int64_t{picture.height} * frame.width) {
        return {frame.width, scaled(picture.height, picture.width, frame.width)};
    }
    return {scaled(picture.width, picture.height, frame.height), frame.height};
}

void crop(const Picture& picture, const Preprocessing& preprocessing, std::span<std::uint8_t> rgb) {
    const auto centre = [&](std::int64_t resized, int kept) {
        const bool floors = preprocessing.resize == Resize::FloorCrop;
        return Window{resized, floors ? (resized - kept) / 2 : centredStart(resized, kept), kept};
    };
    const Resized resized = covering(picture.size, preprocessing);
    images::resample(picture, centre(resized.width, preprocessing.size.width),
                     centre(resized.height, preprocessing.size.height), preprocessing.interpolation, rgb);
}

void stretch(const Picture& picture, PixelSize size, Interpolation interpolation,
             std::span<std::uint8_t> rgb) {
    images::resample(picture, Window::whole(size.width), Window::whole(size.height), interpolation, rgb);
}

void pad(const Picture& picture, const Preprocessing& preprocessing, std::span<std::uint8_t> rgb) {
    const PixelSize frame = preprocessing.size;
    Picture inner = images::blankPicture(contained(picture.size, frame));
    stretch(picture, inner.size, preprocessing.interpolation, inner.rgb);

    std::ranges::fill(rgb, 0);
    const cv::Rect place(static_cast<int>(centredStart(frame.width, inner.size.width)),
                         static_cast<int>(centredStart(frame.height, inner.size.height)), inner.size.width,
                         inner.size.height);
    images::matOf(inner).copyTo(cv::Mat(frame.height, frame.width, CV_8UC3, rgb.data())(place));
}

} // namespace

void fitToInput(const Picture& picture, const Preprocessing& preprocessing, std::span<std::uint8_t> rgb) {
    const PixelSize size = inputSizeFor(picture.size, preprocessing);
    if (picture.rgb.empty() || picture.rgb.size() != picture.size.area() * Picture::channels ||
        rgb.size() != size.area() * Picture::channels) {
        throw std::invalid_argument("the pixels given to fitToInput do not match their size");
    }
    if (picture.size == size && (!cutsCentre(preprocessing.resize) || preprocessing.crop == 1)) {
        std::ranges::copy(picture.rgb, rgb.begin());
        return;
    }
    switch (preprocessing.resize) {
    case Resize::Crop:
    case Resize::FloorCrop:
    case Resize::Squash:
        crop(picture, preprocessing, rgb);
        break;
    case Resize::Stretch:
    case Resize::Within:
        stretch(picture, size, preprocessing.interpolation, rgb);
        break;
    case Resize::Pad:
        pad(picture, preprocessing, rgb);
        break;
    }
}

Picture inputFor(const Picture& picture, const Preprocessing& preprocessing) {
    Picture input = images::blankPicture(inputSizeFor(picture.size, preprocessing));
    fitToInput(picture, preprocessing, input.rgb);
    return input;
}

} // namespace oodscope
