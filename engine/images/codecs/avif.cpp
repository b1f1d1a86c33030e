// OpenCV decodes the pixels, but tells neither how they are to be turned nor how many bits they have. Those
// are properties of the file's primary item (ISO/IEC 23008-12), which are read here.
#include "images/byte_reader.h"
#include "images/codecs/codecs.h"

#include <algorithm>

namespace oodscope::images {
namespace {

constexpr std::size_t versionAndFlags = 4;

struct Box {
    std::string_view type;
    std::string_view contents;

    ByteReader reader() const { return {contents, std::endian::big}; }
};

std::vector<Box> boxesIn(ByteReader reader) {
    constexpr std::size_t headerLength = 8;
    std::vector<Box> boxes;
    while (reader.left() >= headerLength) {
        const std::size_t available = reader.left();
        std::uint64_t length = reader.number(4);
        const std::string_view type = reader.take(4);
        if (length == 0) {
            length = available;
        } else if (length == 1) {
            length = std::uint64_t{reader.number(4)} << 32U;
            length |= reader.number(4);
        }
        boxes.push_back({type, reader.take(length - (available - reader.left()))});
    }
    return boxes;
}

Box required(const std::vector<Box>& boxes, std::string_view type) {
    const auto found = std::ranges::find(boxes, type, &Box::type);
    if (found == boxes.end()) {
        throw undecodable("AVIF", "no " + std::string(type) + " box");
    }
    return *found;
}

/// Item numbers have two bytes in a box of version 0, and four in later ones.
std::size_t itemNumberLength(const Box& box) {
    return box.reader().number(1) == 0 ? 2 : 4;
}

/// Those of `properties` that an `ipma` box gives to one item, in the order in which they apply.
std::vector<Box> propertiesOf(std::uint32_t item, const Box& ipma, const std::vector<Box>& properties) {
    ByteReader reader = ipma.reader();
    const bool hasWideIndices = (reader.number(versionAndFlags) & 1U) != 0;
    std::vector<Box> own;
    for (std::uint32_t items = reader.number(4); items > 0; --items) {
        const bool isWanted = reader.number(itemNumberLength(ipma)) == item;
        for (std::uint32_t count = reader.number(1); count > 0; --count) {
            const std::uint32_t fromOne =
                hasWideIndices ? reader.number(2) & 0x7FFFU : reader.number(1) & 0x7FU;
            if (isWanted && fromOne >= 1 && fromOne <= properties.size()) {
                own.push_back(properties[fromOne - 1]);
            }
        }
    }
    return own;
}

Orientation orientationFrom(const std::vector<Box>& properties) {
    Orientation orientation;
    for (const Box& property : properties) {
        if (property.type == "irot") {
            for (std::uint32_t turns = property.reader().number(1) % 4; turns > 0; --turns) {
                orientation.turnLeft();
            }
        } else if (property.type == "imir") {
            const bool leftRight = (property.reader().number(1) & 1U) != 0;
            bool& flipped = leftRight ? orientation.flippedLeftRight : orientation.flippedTopBottom;
            flipped = !flipped;
        }
    }
    return orientation;
}

int bitsFrom(const Box& av1Configuration) {
    const std::uint32_t flags = av1Configuration.reader().skip(2).number(1);
    const bool isDeep = (flags & 0x40U) != 0;
    const bool hasTwelve = (flags & 0x20U) != 0;
    return isDeep ? (hasTwelve ? 12 : 10) : 8;
}

bool isVideoRange(const std::vector<Box>& properties) {
    return std::ranges::any_of(properties, [](const Box& property) {
        constexpr std::size_t rangeOffset = 10;
        return property.type == "colr" && property.contents.starts_with("nclx") &&
               (property.reader().skip(rangeOffset).number(1) & 0x80U) == 0;
    });
}

} // namespace

StoredPicture decodeAvif(std::string_view bytes, const Admit& admit) {
    const auto meta =
        boxesIn(required(boxesIn({bytes, std::endian::big}), "meta").reader().skip(versionAndFlags));
    const Box pitm = required(meta, "pitm");
    const std::uint32_t primaryItem = pitm.reader().skip(versionAndFlags).number(itemNumberLength(pitm));
    const auto iprp = boxesIn(required(meta, "iprp").reader());
    const auto everyProperty = boxesIn(required(iprp, "ipco").reader());
    const auto properties = propertiesOf(primaryItem, required(iprp, "ipma"), everyProperty);

    ByteReader extents = required(properties, "ispe").reader();
    const std::uint32_t width = extents.skip(versionAndFlags).number(4);
    const PixelSize size = admit(width, extents.number(4));
    // A grid has no configuration of its own: its tiles do.
    const bool isGrid = std::ranges::find(properties, "av1C", &Box::type) == properties.end();
    const int bits = bitsFrom(required(isGrid ? everyProperty : properties, "av1C"));
    return {decodeWithOpenCv("AVIF", bytes, size, {.bits = bits, .isVideoRange = isVideoRange(properties)}),
            orientationFrom(properties)};
}

} // namespace oodscope::images
