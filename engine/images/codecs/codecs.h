#pragma once

#include "core/error.h"
#include "core/picture.h"
#include "images/orientation.h"

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

// One function for each format. Each gives the first frame as it is stored, or throws InputError.
namespace oodscope::images {

/// A codec calls this once, with the size that the header claims, before it allocates any pixels.
/// It refuses a size that is out of range, and may wait for memory.
using Admit = std::function<PixelSize(std::uint64_t width, std::uint64_t height)>;

struct StoredPicture {
    Picture picture;
    Orientation orientation;
};

/// With `sideNeeded` above 0, the picture may be shrunk as long as its longer side stays at least that.
StoredPicture decodeJpeg(std::string_view bytes, const Admit& admit, int sideNeeded);
StoredPicture decodePng(std::string_view bytes, const Admit& admit);
/// Reads only the first page, since a stack of them can be larger than memory.
StoredPicture decodeTiff(int descriptor, const Admit& admit);
StoredPicture decodeWebP(std::string_view bytes, const Admit& admit);
StoredPicture decodeBmp(std::string_view bytes, const Admit& admit);
StoredPicture decodeGif(std::string_view bytes, const Admit& admit);
StoredPicture decodeAvif(std::string_view bytes, const Admit& admit);

/// `detail` is the library's own account, if it gave one.
InputError undecodable(std::string_view format, std::string_view detail = {});

/// The product of two levels as a level, rounded.
constexpr std::uint8_t multiplyLevels(unsigned first, unsigned second) {
    return static_cast<std::uint8_t>((first * second + 127) / 255);
}

/// From R, G, B, A samples whose colours are not yet multiplied by alpha.
Picture overWhite(PixelSize size, std::span<const std::uint8_t> rgba);

/// What a header says, and OpenCV would not heed or tell.
struct SampleFacts {
    bool mayHaveAlpha = true;
    int bits = 8;
    bool isVideoRange = false; ///< Grey runs from 16 to 235, in 8-bit levels.
    bool looksCutOff = false;  ///< Explains a failure, but causes none.
};

/// For the formats left to OpenCV. `size` has been admitted.
Picture decodeWithOpenCv(std::string_view format, std::string_view bytes, PixelSize size,
                         SampleFacts facts = {});

} // namespace oodscope::images
