#include "audit/neighbours.h"

#include "audit/projection.h"

#include <faiss/IndexFlat.h>
#include <faiss/IndexHNSW.h>
#include <faiss/utils/distances.h>
#include <omp.h>

#include <algorithm>

namespace oodscope {
namespace {

std::vector<Neighbour> search(const faiss::Index& index, std::span<const float> queries, std::size_t degree) {
    const std::size_t count = queries.size() / static_cast<std::size_t>(index.d);
    std::vector<float> distances(count * degree);
    std::vector<faiss::idx_t> found(distances.size());
    index.search(static_cast<faiss::idx_t>(count), queries.data(), static_cast<faiss::idx_t>(degree),
                 distances.data(), found.data());
    std::vector<Neighbour> edges(found.size());
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        // Among many equal points an index may reach too few. Any point will do then: it is measured again.
        const faiss::idx_t point =
            found[edge] < 0 ? static_cast<faiss::idx_t>(edge) % index.ntotal : found[edge];
        const float distance =
            index.metric_type == faiss::METRIC_INNER_PRODUCT ? 2 - 2 * distances[edge] : distances[edge];
        edges[edge] = {static_cast<std::uint32_t>(point), std::max(distance, 0.0F)};
    }
    return edges;
}

void appendOthers(NeighbourGraph& graph, std::span<const Neighbour> candidates, std::size_t self) {
    const std::size_t end = graph.edges.size() + graph.degree;
    for (const Neighbour& candidate : candidates) {
        if (candidate.point != self && graph.edges.size() < end) {
            graph.edges.push_back(candidate);
        }
    }
    graph.edges.resize(end, graph.edges.back());
}

/// With several threads the order of insertion, and so the graph, would differ from run to run.
void addInOrder(faiss::Index& index, std::span<const float> block) {
    const int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    index.add(std::ssize(block) / index.d, block.data());
    omp_set_num_threads(threads);
}

void measureInFull(const Points& points, std::size_t point, std::span<Neighbour> candidates) {
    const std::span own(points.rows[point], points.dimensions);
    for (Neighbour& candidate : candidates) {
        const std::span other(points.rows[candidate.point], points.dimensions);
        candidate.distance = points.areDirections ? std::max(0.0F, 2 - 2 * cosineBetween(own, other))
                                                  : faiss::fvec_L2sqr(own.data(), other.data(), own.size());
    }
    std::ranges::sort(candidates, {},
                      [](const Neighbour& edge) { return std::pair(edge.distance, edge.point); });
}

void searchIndex(const Points& points, NeighbourGraph& graph, const JobControl& control) {
    constexpr std::size_t mostAxes = 128;
    constexpr int links = 16;
    const std::size_t axes = std::min(points.dimensions, mostAxes);
    const std::vector<float> components = principalComponents(points, axes, control.part(0, 0.1));
    const auto blockAt = [&](std::size_t first) {
        return std::span(components)
            .subspan(first * axes, std::min(pointsPerBlock, points.size() - first) * axes);
    };
    // What the projection has left out may reorder the nearest.
    const std::size_t candidates =
        std::min(points.size(), graph.degree * (axes < points.dimensions ? 3 : 1) + 1);
    faiss::IndexHNSWFlat index(static_cast<int>(axes), links);
    index.hnsw.efConstruction = 64;
    index.hnsw.efSearch = 64;
    for (std::size_t first = 0; first < points.size(); first += pointsPerBlock) {
        control.part(0.1, 0.6).reach(first, points.size());
        addInOrder(index, blockAt(first));
    }
    for (std::size_t first = 0; first < points.size(); first += pointsPerBlock) {
        control.part(0.6, 1).reach(first, points.size());
        std::vector<Neighbour> found = search(index, blockAt(first), candidates);
        const auto rowOf = [&](std::size_t row) {
            return std::span(found).subspan(row * candidates, candidates);
        };
        const std::size_t rows = found.size() / candidates;
#pragma omp parallel for
        for (std::size_t row = 0; row < rows; ++row) {
            measureInFull(points, first + row, rowOf(row));
        }
        for (std::size_t row = 0; row < rows; ++row) {
            appendOthers(graph, rowOf(row), first + row);
        }
    }
}

} // namespace

NeighbourGraph nearestAmong(const Points& references, const Points& queries, std::size_t degree,
                            const JobControl& control) {
    // By plain distance, a zero vector would be nearer to every direction than most others are.
    faiss::IndexFlat index(static_cast<faiss::idx_t>(references.dimensions),
                           references.areDirections ? faiss::METRIC_INNER_PRODUCT : faiss::METRIC_L2);
    index.add(std::ssize(references.rows), references.gather(0, references.size()).data());
    NeighbourGraph graph{.degree = degree};
    for (std::size_t first = 0; first < queries.size(); first += pointsPerBlock) {
        control.reach(first, queries.size());
        std::ranges::copy(search(index, queries.gather(first, pointsPerBlock), degree),
                          std::back_inserter(graph.edges));
    }
    return graph;
}

NeighbourGraph neighbourGraph(const Points& points, std::size_t degree, const JobControl& control,
                              std::size_t mostForExact) {
    NeighbourGraph graph{.degree = degreeAmong(points.size(), degree)};
    graph.edges.reserve(points.size() * graph.degree);
    if (graph.degree == 0) {
        return graph;
    }
    if (points.size() > mostForExact) {
        searchIndex(points, graph, control);
        return graph;
    }
    const NeighbourGraph withSelf = nearestAmong(points, points, graph.degree + 1, control);
    for (std::size_t point = 0; point < points.size(); ++point) {
        appendOthers(graph, withSelf.of(point), point);
    }
    return graph;
}

} // namespace oodscope
