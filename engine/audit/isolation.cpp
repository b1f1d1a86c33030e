#include "audit/isolation.h"

#include "audit/quantile.h"

namespace oodscope {
namespace {

constexpr std::size_t nearest = 10;

/// −log cos. Plain distances crowd together near a right angle, where the strangers of a wide model lie.
float farnessOf(Neighbour neighbour) {
    return -std::log(std::max(1 - neighbour.distance / 2, 0.02F));
}

/// Only the far side is of interest, and these distances are seldom symmetric.
void standardise(std::vector<float>& distances) {
    constexpr float upperQuartileOfNormal = 0.6745F;
    const float median = quantileOf(distances, 0.5);
    const float deviation = std::max((quantileOf(distances, 0.75) - median) / upperQuartileOfNormal, 1e-3F);
    for (float& distance : distances) {
        distance = (distance - median) / deviation;
    }
}

/// Where too few of the neighbours count, the farthest stands in for the rest.
float meanDistance(std::span<const Neighbour> neighbours, const std::vector<bool>& count) {
    float sum = 0;
    std::size_t missing = nearest;
    for (const Neighbour& neighbour : neighbours) {
        if (missing > 0 && count[neighbour.point]) {
            sum += farnessOf(neighbour);
            --missing;
        }
    }
    return (sum + static_cast<float>(missing) * farnessOf(neighbours.back())) / nearest;
}

} // namespace

std::vector<float> isolationOf(const Points& points, const NeighbourGraph& graph,
                               const std::vector<bool>& count, const JobControl& control) {
    constexpr std::size_t sampled = 1000;
    std::vector<float> isolation(points.size(), std::numeric_limits<float>::quiet_NaN());
    Points counted{points.dimensions, {}, points.areDirections};
    std::vector<float> near;
    for (std::size_t point = 0; point < points.size(); ++point) {
        if (count[point]) {
            counted.rows.push_back(points.rows[point]);
            near.push_back(meanDistance(graph.of(point), count));
        }
    }

    const Points sample = counted.sample(sampled);
    const NeighbourGraph wide = nearestAmong(sample, counted, std::max(nearest, sample.size() / 50), control);
    std::vector<float> far(counted.size());
    for (std::size_t row = 0; row < far.size(); ++row) {
        far[row] = farnessOf(wide.of(row).back());
    }
    standardise(near);
    standardise(far);
    for (std::size_t point = 0, row = 0; point < points.size(); ++point) {
        if (count[point]) {
            isolation[point] = std::max(near[row], far[row]);
            ++row;
        }
    }
    return isolation;
}

} // namespace oodscope
