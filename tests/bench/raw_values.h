#pragma once

#include <ostream>
#include <span>

/// As they lie in memory, for NumPy's fromfile().
template <typename Value>
void writeRaw(std::ostream& out, std::span<Value> values) {
    out.write(reinterpret_cast<const char*>(values.data()),
              static_cast<std::streamsize>(values.size_bytes()));
}
