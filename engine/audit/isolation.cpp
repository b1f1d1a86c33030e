#include "audit/isolation.h"

#include "audit/quantile.h"

namespace oodscope {
namespace {

/// Of the mean distance to neighbours `first` to `last`.
std::vector<float> standardDistances(const NeighbourGraph& graph, std::size_t first, std::size_t last) {
    std::vector<float> distances(graph.edges.size() / graph.degree);
    for (std::size_t point = 0; point < distances.size(); ++point) {
        for (const Neighbour& neighbour : graph.of(point).subspan(first, last - first)) {
            distances[point] += std::sqrt(neighbour.distance);
        }
    }
    // Only the far side is of interest, and these distances are seldom symmetric.
    constexpr float upperQuartileOfNormal = 0.6745F;
    const float median = quantileOf(distances, 0.5);
    const float deviation = std::max((quantileOf(distances, 0.75) - median) / upperQuartileOfNormal, 1e-3F);
    for (float& distance : distances) {
        distance = (distance - median) / deviation;
    }
    return distances;
}

} // namespace

std::vector<float> isolationOf(const Points& points, const NeighbourGraph& graph, const JobControl& control) {
    constexpr std::size_t nearest = 10;
    constexpr std::size_t sampled = 1000;
    const Points sample = points.sample(sampled);
    const std::size_t wide = std::max(nearest, sample.size() / 50);
    std::vector<float> isolation = standardDistances(graph, 0, std::min(nearest, graph.degree));
    std::ranges::transform(isolation, standardDistances(nearestAmong(sample, points, wide, control), wide - 1, wide),
                           isolation.begin(), [](float near, float far) { return std::max(near, far); });
    return isolation;
}

} // namespace oodscope
