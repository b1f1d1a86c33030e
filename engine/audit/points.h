#pragma once

#include <span>
#include <vector>

namespace oodscope {

/// Rows of equal length that stay where they lie, such as features in mapped chunks.
struct Points {
    std::size_t dimensions = 0;
    std::vector<const float*> rows;
    bool areDirections = true; ///< Each counts as scaled to unit length. A zero row stays zero.

    std::size_t size() const { return rows.size(); }
    /// `count` rows from `first` on, one after another, scaled as they count.
    std::vector<float> gather(std::size_t first, std::size_t count) const;
    /// At most this many, evenly spaced.
    Points sample(std::size_t most) const;
};

/// Rows go through the matrix libraries this many at a time, so that no whole matrix is copied.
inline constexpr std::size_t pointsPerBlock = 2048;

/// 0 when either is zero.
float cosineBetween(std::span<const float> one, std::span<const float> other);

} // namespace oodscope
