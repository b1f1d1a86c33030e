#include "images/signature.h"

#include <algorithm>
#include <array>

namespace oodscope::images {
namespace {

using namespace std::string_view_literals;

bool holds(std::string_view head, std::size_t offset, std::string_view mark) {
    return offset <= head.size() && head.substr(offset).starts_with(mark);
}

/// Whether an ISO media file lists `brand` in its first box.
bool hasBrand(std::string_view head, std::string_view brand) {
    return holds(head, 4, "ftyp") &&
           head.substr(0, std::min<std::size_t>(static_cast<std::uint8_t>(head[3]), signatureLength))
                   .find(brand, 8) != std::string_view::npos;
}

/// Text can start with "BM" too, but is not followed by a small header length.
bool isBmp(std::string_view head) {
    return head.starts_with("BM") && holds(head, 15, "\0\0\0"sv);
}

bool isNetpbm(std::string_view head) {
    return head.size() > 2 && head[0] == 'P' && head[1] >= '1' && head[1] <= '7' && head[2] == '\n';
}

} // namespace

std::optional<Format> formatOf(std::string_view head) {
    constexpr std::array<std::pair<std::string_view, Format>, 8> openings{{{"\xFF\xD8\xFF", Format::Jpeg},
                                                                           {"\x89PNG\r\n\x1A\n", Format::Png},
                                                                           {"II*\0"sv, Format::Tiff},
                                                                           {"MM\0*"sv, Format::Tiff},
                                                                           {"II+\0"sv, Format::Tiff},
                                                                           {"MM\0+"sv, Format::Tiff},
                                                                           {"GIF87a", Format::Gif},
                                                                           {"GIF89a", Format::Gif}}};
    for (const auto& [opening, format] : openings) {
        if (head.starts_with(opening)) {
            return format;
        }
    }
    if (head.starts_with("RIFF") && holds(head, 8, "WEBP")) {
        return Format::WebP;
    }
    if (hasBrand(head, "avif") || hasBrand(head, "avis")) {
        return Format::Avif;
    }
    return isBmp(head) ? std::optional(Format::Bmp) : std::nullopt;
}

std::string_view unsupportedFormatOf(std::string_view head) {
    if (hasBrand(head, "heic") || hasBrand(head, "heix")) {
        return "HEIC";
    }
    if (head.starts_with("\xFF\x0A") || holds(head, 4, "JXL ")) {
        return "JPEG XL";
    }
    if (holds(head, 4, "jP  ")) {
        return "JPEG 2000";
    }
    return isNetpbm(head) ? "Netpbm" : "";
}

} // namespace oodscope::images
