#include "audit/points.h"

#include <faiss/utils/distances.h>

#include <algorithm>
#include <cmath>

namespace oodscope {

std::vector<float> Points::gather(std::size_t first, std::size_t count) const {
    count = std::min(count, size() - first);
    std::vector<float> block(count * dimensions);
    for (std::size_t row = 0; row < count; ++row) {
        std::copy_n(rows[first + row], dimensions, &block[row * dimensions]);
    }
    if (areDirections) {
        faiss::fvec_renorm_L2(dimensions, count, block.data());
    }
    return block;
}

Points Points::sample(std::size_t most) const {
    Points some{dimensions, std::vector<const float*>(std::min(most, size())), areDirections};
    for (std::size_t row = 0; row < some.size(); ++row) {
        some.rows[row] = rows[row * size() / some.size()];
    }
    return some;
}

float cosineBetween(std::span<const float> one, std::span<const float> other) {
    const auto length = [](std::span<const float> row) {
        return std::sqrt(faiss::fvec_norm_L2sqr(row.data(), row.size()));
    };
    const float lengths = length(one) * length(other);
    return lengths > 0 ? faiss::fvec_inner_product(one.data(), other.data(), one.size()) / lengths : 0;
}

} // namespace oodscope
