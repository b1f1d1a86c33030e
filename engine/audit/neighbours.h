#pragma once

#include "audit/points.h"
#include "core/job_control.h"

#include <cstdint>

namespace oodscope {

struct Neighbour {
    std::uint32_t point = 0;
    float distance = 0; ///< Squared. Between directions it is 2 − 2 cos.
};

/// The same number of neighbours for each point, the nearest first.
struct NeighbourGraph {
    std::size_t degree = 0;
    std::vector<Neighbour> edges;

    std::span<const Neighbour> of(std::size_t point) const {
        return std::span(edges).subspan(point * degree, degree);
    }
};

/// Up to here an exact search is the faster one.
inline constexpr std::size_t mostPointsForExactSearch = 20'000;

/// How many neighbours each of so many points gets.
constexpr std::size_t degreeAmong(std::size_t points, std::size_t wanted) {
    return points == 0 ? 0 : std::min(wanted, points - 1);
}

/// Each point's nearest others. Past `mostForExact` points they come from an HNSW index on the leading
/// principal components, and are measured again in full. The same points give the same graph.
NeighbourGraph neighbourGraph(const Points& points, std::size_t degree, const JobControl& control = {},
                              std::size_t mostForExact = mostPointsForExactSearch);

/// Exact, and it copies `references`, of which there must be `degree` or more.
NeighbourGraph nearestAmong(const Points& references, const Points& queries, std::size_t degree,
                            const JobControl& control = {});

} // namespace oodscope
