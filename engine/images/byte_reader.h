#pragma once

#include "core/error.h"
#include "images/image_file.h"

#include <bit>
#include <cstdint>
#include <string_view>

namespace oodscope::images {

/// Reads the fields of a header. Throws InputError instead of passing its end.
class ByteReader {
public:
    ByteReader(std::string_view bytes, std::endian order) : bytes_(bytes), order_(order) {}

    std::size_t left() const { return bytes_.size() - position_; }

    std::string_view take(std::size_t length) {
        if (length > left()) {
            throw InputError(endsEarly);
        }
        position_ += length;
        return bytes_.substr(position_ - length, length);
    }

    ByteReader& skip(std::size_t length) {
        take(length);
        return *this;
    }

    ByteReader& seek(std::size_t offset) {
        position_ = 0;
        return skip(offset);
    }

    /// An unsigned integer of up to four bytes.
    std::uint32_t number(std::size_t length) {
        const std::string_view field = take(length);
        std::uint32_t value = 0;
        for (std::size_t index = 0; index < length; ++index) {
            const char byte = field[order_ == std::endian::big ? index : length - 1 - index];
            value = value << 8U | static_cast<std::uint8_t>(byte);
        }
        return value;
    }

private:
    std::string_view bytes_;
    std::endian order_;
    std::size_t position_ = 0;
};

} // namespace oodscope::images
