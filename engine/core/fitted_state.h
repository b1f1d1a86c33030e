#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace oodscope {

/// Contiguous and aligned, in row-major order. One number has an empty shape.
struct FittedArray {
    enum class Type : std::uint8_t { Float32, Float64 };

    Type type = Type::Float64;
    std::vector<std::int64_t> shape;
    std::span<const std::byte> bytes;
    std::shared_ptr<const void> owner; ///< Keeps `bytes` alive.
};

/// All that a score needs besides an image's outputs and the settings, the model's last layer included.
using FittedState = std::map<std::string, FittedArray>;

} // namespace oodscope
