#pragma once

#include "formats/file_fault.h"
#include "formats/tensor_file.h"

#include <string_view>

namespace oodscope {

inline constexpr std::size_t mostTensors = 100'000;
inline constexpr std::size_t mostDimensions = 16;
inline constexpr std::size_t longestTensorName = 1024;

/// Arithmetic on sizes that a file states. These throw FileFault rather than overflow or go negative.
std::int64_t checkedSum(std::int64_t left, std::int64_t right);
std::int64_t checkedProduct(std::int64_t left, std::int64_t right);

std::vector<std::int64_t> contiguousStrides(std::span<const std::int64_t> shape);
/// The bytes that a contiguous copy takes.
std::int64_t contiguousSize(const StoredTensor& tensor);

/// Points a tensor that has its type, shape and strides at its elements, `offset` elements into `storage`.
/// Throws FileFault unless all of them lie inside.
void attachStorage(std::string_view name, StoredTensor& tensor,
                   std::shared_ptr<const std::vector<std::byte>> storage, std::int64_t offset);

/// To be called before a reader keeps anything of a tensor.
void checkTensorLimits(std::string_view name, std::size_t dimensions, std::size_t tensorsBefore);
FileFault unsupportedTensor(std::string_view name, std::string_view kind);

} // namespace oodscope
