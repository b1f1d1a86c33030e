// OpenCV decodes these formats. Their headers are read here, since it gives no size before it allocates.
#include "images/byte_reader.h"
#include "images/codecs/codecs.h"

#include <algorithm>
#include <cstdlib>

namespace oodscope::images {
namespace {

struct ClaimedSize {
    std::uint64_t width = 0;
    std::uint64_t height = 0;
};

/// From the first chunk of a WebP file.
ClaimedSize webPSize(std::string_view chunks) {
    constexpr std::uint32_t fourteenBits = 0x3FFF;
    ByteReader reader(chunks, std::endian::little);
    const std::string_view kind = reader.take(4);
    reader.skip(4);
    if (kind == "VP8X") {
        return {reader.skip(4).number(3) + 1, reader.number(3) + 1};
    }
    if (kind == "VP8L") {
        const std::uint32_t sides = reader.skip(1).number(4);
        return {(sides & fourteenBits) + 1, (sides >> 14U & fourteenBits) + 1};
    }
    return {reader.skip(6).number(2) & fourteenBits, reader.number(2) & fourteenBits};
}

Orientation webPOrientation(std::string_view chunks) {
    ByteReader reader(chunks, std::endian::little);
    while (reader.left() >= 8) {
        const std::string_view kind = reader.take(4);
        const std::size_t length = reader.number(4);
        const std::string_view contents = reader.take(std::min(length + length % 2, reader.left()));
        if (kind == "EXIF") {
            return Orientation::fromExif(contents);
        }
    }
    return {};
}

} // namespace

StoredPicture decodeWebP(std::string_view bytes, const Admit& admit) {
    ByteReader reader(bytes, std::endian::little);
    const std::size_t length = reader.seek(4).number(4);
    const std::string_view chunks = reader.skip(4).take(length - 4);
    const ClaimedSize claimed = webPSize(chunks);
    return {decodeWithOpenCv("WebP", bytes, admit(claimed.width, claimed.height)), webPOrientation(chunks)};
}

StoredPicture decodeBmp(std::string_view bytes, const Admit& admit) {
    constexpr std::uint32_t oldestHeader = 12;
    constexpr std::uint32_t headerWithAlphaMask = 56;
    constexpr std::size_t alphaMaskOffset = 66;
    ByteReader reader(bytes, std::endian::little);
    const std::uint32_t header = reader.seek(14).number(4);
    const std::size_t sideBytes = header == oldestHeader ? 2 : 4;
    const std::uint32_t width = reader.number(sideBytes);
    // A negative height means that the rows run from the top.
    const std::int64_t height = static_cast<std::int32_t>(reader.number(sideBytes));
    // With no mask, a fourth byte is padding. It is often 0, which as alpha would blank the picture.
    const bool hasAlpha = header >= headerWithAlphaMask && reader.seek(alphaMaskOffset).number(4) != 0;
    const PixelSize size = admit(width, static_cast<std::uint64_t>(std::abs(height)));
    return {
        decodeWithOpenCv("BMP", bytes, size,
                         {.mayHaveAlpha = hasAlpha, .looksCutOff = reader.seek(2).number(4) > bytes.size()})};
}

StoredPicture decodeGif(std::string_view bytes, const Admit& admit) {
    constexpr char trailer = ';';
    ByteReader reader(bytes, std::endian::little);
    const ClaimedSize claimed{reader.seek(6).number(2), reader.number(2)};
    return {decodeWithOpenCv("GIF", bytes, admit(claimed.width, claimed.height),
                             {.looksCutOff = !bytes.ends_with(trailer)})};
}

} // namespace oodscope::images
