#pragma once

#include <cstdint>

namespace oodscope {

struct DeviceChoice {
    enum class Kind : std::uint8_t { Auto, Cpu, Cuda };

    Kind kind = Kind::Auto;
    int index = 0; ///< Which GPU.

    bool operator==(const DeviceChoice&) const = default;
};

} // namespace oodscope
