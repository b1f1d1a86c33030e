#pragma once

#include "audit/points.h"

#include <random>

namespace oodscope::test {

/// Point i lies around centre i mod `count`. They vary along eight directions, as real features vary along
/// few.
struct Clusters {
    std::vector<float> values;
    Points points;

    Clusters(std::size_t size, std::size_t dimensions, std::size_t count, unsigned seed)
        : values(size * dimensions) {
        constexpr std::size_t directions = 8;
        std::mt19937 random(seed);
        std::normal_distribution<float> normal;
        std::vector<float> axes((count + directions) * dimensions);
        for (float& value : axes) {
            value = normal(random);
        }
        points.dimensions = dimensions;
        for (std::size_t point = 0; point < size; ++point) {
            float* row = &values[point * dimensions];
            for (std::size_t axis = 0; axis < dimensions; ++axis) {
                row[axis] = axes[point % count * dimensions + axis] + 0.05F * normal(random);
            }
            for (std::size_t direction = count; direction < count + directions; ++direction) {
                const float along = 0.15F * normal(random);
                for (std::size_t axis = 0; axis < dimensions; ++axis) {
                    row[axis] += along * axes[direction * dimensions + axis];
                }
            }
            points.rows.push_back(row);
        }
    }
};

} // namespace oodscope::test
