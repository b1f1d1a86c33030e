#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace oodscope {

enum class ElementType : std::uint8_t {
    Float64,
    Float32,
    Float16,
    BFloat16,
    Int64,
    Int32,
    Int16,
    Int8,
    UInt8,
    Bool
};

std::size_t sizeOf(ElementType type);

/// A strided view of little-endian elements. Readers guarantee that every index lies inside `bytes`,
/// which starts at the first element and need not be aligned.
struct StoredTensor {
    ElementType type = ElementType::Float32;
    std::vector<std::int64_t> shape;
    std::vector<std::int64_t> strides; ///< In elements.
    std::span<const std::byte> bytes;
    std::shared_ptr<const void> owner; ///< Keeps `bytes` alive.
};

struct TensorFile {
    std::map<std::string, StoredTensor> tensors;
    std::map<std::string, std::string> metadata;
};

} // namespace oodscope
