#include "audit/map_layout.h"

#include "audit/projection.h"

#include <algorithm>
#include <random>

namespace oodscope {
namespace {

constexpr std::size_t mostNeighbours = 15;
constexpr int repulsionsPerEdge = 5;
constexpr float longestStep = 4;

struct Edge {
    std::uint32_t from;
    std::uint32_t to;
    float weight; ///< The share of the epochs in which it pulls.
};

/// The nearest neighbour weighs 1, and the rest fall off at a rate that makes them sum to log₂ of their
/// number, so that dense and sparse regions are held together alike.
void addEdges(std::vector<Edge>& edges, std::uint32_t point, std::span<const Neighbour> neighbours) {
    std::array<float, mostNeighbours> gaps{};
    std::ranges::transform(neighbours, gaps.begin(), [&](const Neighbour& neighbour) {
        return neighbour.distance - neighbours.front().distance;
    });
    const auto sumAt = [&](float width) {
        float sum = 0;
        for (const float gap : std::span(gaps).first(neighbours.size())) {
            sum += std::exp(-gap / width);
        }
        return sum;
    };
    float narrow = 1e-6F;
    float wide = 4;
    for (int step = 0; step < 10; ++step) {
        const float middle = std::sqrt(narrow * wide);
        (sumAt(middle) > std::log2(static_cast<float>(neighbours.size() + 1)) ? wide : narrow) = middle;
    }
    for (std::size_t place = 0; place < neighbours.size(); ++place) {
        edges.push_back({point, neighbours[place].point, std::exp(-gaps[place] / wide)});
    }
}

std::vector<MapPoint> firstLayout(const Points& points, const JobControl& control, std::minstd_rand& random) {
    constexpr float halfWidth = 10;
    const std::vector<float> components = principalComponents(points, 2, control);
    float widest = 1e-9F;
    for (const float component : components) {
        widest = std::max(widest, std::abs(component));
    }
    std::uniform_real_distribution jitter(-0.01F, 0.01F); // Points on one spot could not repel each other.
    std::vector<MapPoint> map(points.size());
    for (auto component = components.begin(); MapPoint& place : map) {
        place.x = *component++ * halfWidth / widest + jitter(random);
        place.y = *component++ * halfWidth / widest + jitter(random);
    }
    return map;
}

} // namespace

std::vector<MapPoint> layOutMap(const Points& points, const NeighbourGraph& graph,
                                const JobControl& control) {
    if (graph.degree == 0) {
        return std::vector<MapPoint>(points.size());
    }
    std::minstd_rand random(1);
    std::vector<MapPoint> map = firstLayout(points, control.part(0, 0.05), random);
    std::vector<Edge> edges;
    for (std::uint32_t point = 0; point < points.size(); ++point) {
        addEdges(edges, point, graph.of(point).first(std::min(graph.degree, mostNeighbours)));
    }
    const auto anyPoint = [&] { return (std::uint64_t{random()} * map.size()) >> 31; };

    // The kernel is 1 ÷ (1 + d²), which needs no powers.
    const std::size_t epochs = points.size() <= 10'000 ? 500 : 250;
    for (std::size_t epoch = 0; epoch < epochs; ++epoch) {
        control.part(0.05, 1).reach(epoch, epochs);
        const auto time = static_cast<float>(epoch);
        const float rate = 1 - time / static_cast<float>(epochs);
        for (const Edge& edge : edges) {
            if (static_cast<int>((time + 1) * edge.weight) == static_cast<int>(time * edge.weight)) {
                continue;
            }
            MapPoint& own = map[edge.from];
            MapPoint& near = map[edge.to];
            const MapPoint apart{own.x - near.x, own.y - near.y};
            const float pull = 2 * rate / (1 + apart.x * apart.x + apart.y * apart.y);
            near = {near.x + pull * apart.x, near.y + pull * apart.y};
            const MapPoint pulled{own.x - pull * apart.x, own.y - pull * apart.y};
            MapPoint moved = pulled;
            for (int repulsion = 0; repulsion < repulsionsPerEdge; ++repulsion) {
                const std::size_t other = anyPoint();
                const float x = pulled.x - map[other].x;
                const float y = pulled.y - map[other].y;
                const float squared = x * x + y * y;
                const float push = other == edge.from ? 0 : 2 / ((0.001F + squared) * (1 + squared));
                moved.x += rate * std::clamp(push * x, -longestStep, longestStep);
                moved.y += rate * std::clamp(push * y, -longestStep, longestStep);
            }
            own = moved;
        }
    }
    return map;
}

} // namespace oodscope
