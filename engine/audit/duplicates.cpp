#include "audit/duplicates.h"

#include "audit/copy_groups.h"
#include "audit/neighbours.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace oodscope {
namespace {

constexpr int coarseSide = 8;

/// One channel of the square, averaged down to `side` cells each way.
struct Grid {
    int side;
    std::vector<float> cells;

    Grid(std::span<const std::uint8_t> plane, int cellsAcross)
        : side(cellsAcross), cells(static_cast<std::size_t>(side) * side) {
        const auto planeSide = static_cast<int>(std::lround(std::sqrt(plane.size())));
        const int step = planeSide / side;
        const float weight = 1 / static_cast<float>(step * step);
        for (int y = 0; y < planeSide; ++y) {
            for (int x = 0; x < planeSide; ++x) {
                cells[y / step * side + x / step] += weight * static_cast<float>(plane[y * planeSide + x]);
            }
        }
    }
};

/// Compression leaves noise, in grey levels; resampling moves edges, by a share of the contrast around them.
/// Both fade as a cell averages more pixels.
struct Tolerance {
    float noise;
    float ofContrast;
};

bool agreeEverywhere(const Grid& one, const Grid& other, Tolerance tolerance) {
    const int side = one.side;
    for (int cell = 0; cell < side * side; ++cell) {
        const float excess = std::abs(one.cells[cell] - other.cells[cell]) - tolerance.noise;
        if (excess <= 0) {
            continue;
        }
        float least = HUGE_VALF;
        float most = 0;
        for (int y = std::max(0, cell / side - 1); y <= std::min(side - 1, cell / side + 1); ++y) {
            for (int x = std::max(0, cell % side - 1); x <= std::min(side - 1, cell % side + 1); ++x) {
                const float level = std::midpoint(one.cells[y * side + x], other.cells[y * side + x]);
                least = std::min(least, level);
                most = std::max(most, level);
            }
        }
        if (excess > tolerance.ofContrast * (most - least)) {
            return false;
        }
    }
    return true;
}

bool agreeOnAverage(const Grid& one, const Grid& other, Tolerance tolerance) {
    const auto count = static_cast<float>(one.cells.size());
    const float mean = std::reduce(one.cells.begin(), one.cells.end()) / count;
    const float otherMean = std::reduce(other.cells.begin(), other.cells.end()) / count;
    float squaredGap = 0;
    float variance = 0;
    for (std::size_t cell = 0; cell < one.cells.size(); ++cell) {
        const auto squared = [](float value) { return value * value; };
        squaredGap += squared(one.cells[cell] - other.cells[cell]) / count;
        variance += (squared(one.cells[cell] - mean) + squared(other.cells[cell] - otherMean)) / (2 * count);
    }
    const float contrast = std::sqrt(variance);
    // The second keeps faint pictures apart, all of which lie within the noise of each other.
    return std::sqrt(squaredGap) <=
           std::min(tolerance.noise + tolerance.ofContrast * contrast, 0.5F * contrast + 0.5F);
}

int shortestSideOf(PixelSize one, PixelSize other) {
    return std::min({one.width, one.height, other.width, other.height});
}

/// Cells to a pixel.
float finenessOf(int side, PixelSize one, PixelSize other) {
    return std::min(static_cast<float>(side) / static_cast<float>(shortestSideOf(one, other)), 2.0F);
}

/// Pictures of one size were not resampled, and a fixed camera gives one size.
Tolerance lumaTolerance(int side, PixelSize one, PixelSize other) {
    const float fineness = finenessOf(side, one, other);
    return {4.5F + 30 * fineness, one != other ? 0.03F + 0.8F * fineness : 0.4F * fineness};
}

/// One image for each content, in the order of the hashes, which owes nothing to the files' names.
std::vector<std::uint32_t> joinExactCopies(std::span<const ImageMeasures* const> images, CopyGroups& groups) {
    std::vector<std::uint32_t> order;
    for (std::uint32_t image = 0; image < images.size(); ++image) {
        if (images[image] != nullptr) {
            order.push_back(image);
        }
    }
    const auto hashOf = [&](std::uint32_t image) { return images[image]->pixelHash; };
    std::ranges::stable_sort(order, {}, hashOf);
    for (std::size_t place = 1; place < order.size(); ++place) {
        if (hashOf(order[place]) == hashOf(order[place - 1])) {
            groups.addExactCopy(order[place], order[place - 1]);
        }
    }
    order.erase(std::ranges::unique(order, {}, hashOf).begin(), order.end());
    return order;
}

} // namespace

bool areNearCopies(const ImageMeasures& one, const ImageMeasures& other) {
    const bool isResized = one.size != other.size;
    for (int side = coarseSide; side <= ImageMeasures::side; side *= 2) {
        const float fineness = finenessOf(side, one.size, other.size);
        const Grid luma(one.luma, side);
        const Grid otherLuma(other.luma, side);
        const Tolerance ofMean{1.2F + 6 * fineness, isResized ? 0.015F + 0.3F * fineness : 0.09F * fineness};
        if ((side == coarseSide && !agreeOnAverage(luma, otherLuma, ofMean)) ||
            !agreeEverywhere(luma, otherLuma, lumaTolerance(side, one.size, other.size))) {
            return false;
        }
        for (std::size_t plane = 0; side <= ImageMeasures::colourSide && plane < one.chroma.size(); ++plane) {
            if (!agreeEverywhere({one.chroma[plane], side}, {other.chroma[plane], side},
                                 {7.5F + 48 * fineness, 0.075F + 1.5F * fineness})) {
                return false;
            }
        }
    }
    return true;
}

int sideForCloserLook(PixelSize one, PixelSize other) {
    constexpr int pixelsPerCell = 4;
    const int side = std::min(256, shortestSideOf(one, other) / pixelsPerCell);
    return side < 2 * ImageMeasures::side ? 0 : side;
}

bool agreeCloseUp(std::span<const std::uint8_t> one, PixelSize size, std::span<const std::uint8_t> other,
                  PixelSize otherSize) {
    const int side = sideForCloserLook(size, otherSize);
    // The worst of so many cells is worse than that of a thousand.
    constexpr float slack = 1.5F;
    const Tolerance tolerance = lumaTolerance(side, size, otherSize);
    return agreeEverywhere({one, side}, {other, side},
                           {slack * tolerance.noise, slack * tolerance.ofContrast});
}

std::vector<std::uint32_t> groupCopies(std::span<const ImageMeasures* const> images,
                                       const CloserLook& confirm, const JobControl& control) {
    constexpr std::size_t candidates = 8;
    constexpr int mostRefusals = 3; // A closer look decodes both files.
    constexpr std::size_t dimensions = std::size_t{coarseSide} * coarseSide;
    constexpr float widestGap = 25; // In grey levels, over the coarse cells. It only saves time.
    CopyGroups groups(images);
    const std::vector<std::uint32_t> distinct = joinExactCopies(images, groups);

    std::vector<float> cells(distinct.size() * dimensions);
    Points points{.dimensions = dimensions, .areDirections = false};
    for (const std::uint32_t image : distinct) {
        float* row = &cells[points.size() * dimensions];
        // Centred, since the search subtracts squared lengths from each other in fp32.
        std::ranges::transform(Grid(images[image]->luma, coarseSide).cells, row,
                               [](float level) { return level - 128; });
        points.rows.push_back(row);
    }
    const NeighbourGraph graph = neighbourGraph(points, candidates, control.part(0, 0.7));
    std::set<std::pair<std::uint32_t, std::uint32_t>> tried;
    std::vector<int> refusals(images.size());
    // The nearest first, so that most of the others are in its group by the time that their turn comes.
    for (std::size_t rank = 0; rank < graph.degree; ++rank) {
        std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
        std::vector<std::size_t> order(points.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {},
                                 [&](std::size_t point) { return graph.of(point)[rank].distance; });
        for (const std::size_t point : order) {
            const Neighbour& neighbour = graph.of(point)[rank];
            const std::uint32_t one = distinct[point];
            const std::uint32_t other = distinct[neighbour.point];
            if (neighbour.distance <= dimensions * widestGap * widestGap && refusals[one] < mostRefusals &&
                groups.mayJoin(one, other) && areNearCopies(*images[one], *images[other]) &&
                tried.insert(std::minmax(one, other)).second) {
                pairs.emplace_back(one, other);
            }
        }
        std::vector<char> areCopies(pairs.size());
#pragma omp parallel for schedule(dynamic)
        for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
            areCopies[pair] =
                !control.stop.stop_requested() && confirm(pairs[pair].first, pairs[pair].second) ? 1 : 0;
        }
        control.part(0.7, 1).reach(rank + 1, graph.degree);
        for (auto isCopy = areCopies.begin(); const auto& [one, other] : pairs) {
            if (*isCopy++ != 0) {
                groups.join(one, other);
            } else {
                ++refusals[one];
            }
        }
    }
    return groups.firsts();
}

} // namespace oodscope
