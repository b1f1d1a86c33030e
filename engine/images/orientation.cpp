#include "images/orientation.h"

#include "core/error.h"
#include "images/byte_reader.h"
#include "images/opencv.h"

#include <opencv2/core.hpp>

#include <array>

namespace oodscope::images {
namespace {

std::uint32_t orientationTagIn(std::string_view tiff) {
    constexpr std::uint32_t orientationTag = 0x0112;
    constexpr std::uint32_t longType = 4;
    ByteReader reader(tiff, tiff.starts_with("II") ? std::endian::little : std::endian::big);
    reader.seek(reader.seek(4).number(4));
    for (std::uint32_t entries = reader.number(2); entries > 0; --entries) {
        const std::uint32_t tag = reader.number(2);
        const std::uint32_t type = reader.number(2);
        reader.skip(4);
        if (tag == orientationTag) {
            return reader.number(type == longType ? 4 : 2);
        }
        reader.skip(4);
    }
    return 1;
}

} // namespace

Orientation Orientation::fromTag(std::uint32_t tag) {
    constexpr std::array<Orientation, 8> byTag{{{false, false, false},
                                                {false, true, false},
                                                {false, true, true},
                                                {false, false, true},
                                                {true, false, false},
                                                {true, true, false},
                                                {true, true, true},
                                                {true, false, true}}};
    return tag >= 1 && tag <= byTag.size() ? byTag.at(tag - 1) : Orientation{};
}

Orientation Orientation::fromExif(std::string_view exif) {
    constexpr std::string_view prefix("Exif\0\0", 6);
    if (exif.starts_with(prefix)) {
        exif.remove_prefix(prefix.size());
    }
    if (!exif.starts_with("II") && !exif.starts_with("MM")) {
        return {};
    }
    try {
        return fromTag(orientationTagIn(exif));
    } catch (const InputError&) {
        return {};
    }
}

void Orientation::turnLeft() {
    *this = {!transposed, flippedTopBottom, !flippedLeftRight};
}

void setUpright(Picture& picture, Orientation orientation) {
    if (orientation.transposed) {
        Picture turned = blankPicture({picture.size.height, picture.size.width});
        cv::transpose(matOf(picture), matOf(turned));
        picture = std::move(turned);
    }
    if (orientation.flippedLeftRight) {
        cv::flip(matOf(picture), matOf(picture), 1);
    }
    if (orientation.flippedTopBottom) {
        cv::flip(matOf(picture), matOf(picture), 0);
    }
}

} // namespace oodscope::images
