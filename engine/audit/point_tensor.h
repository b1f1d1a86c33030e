#pragma once

#include "audit/points.h"

#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>

namespace oodscope {

inline at::Tensor blockOf(const Points& points, std::size_t first, std::size_t count) {
    std::vector<float> values = points.gather(first, count);
    const auto width = static_cast<std::int64_t>(points.dimensions);
    return at::from_blob(values.data(), {std::ssize(values) / width, width}).clone();
}

} // namespace oodscope
