#include "audit/duplicates.h"

#include "audit/neighbours.h"

#include <algorithm>
#include <numeric>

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

/// Disjoint sets, each named by its first member.
class Groups {
public:
    explicit Groups(std::size_t count) : earlier_(count) { std::iota(earlier_.begin(), earlier_.end(), 0); }

    std::uint32_t firstOf(std::uint32_t member) {
        while (earlier_[member] != member) {
            member = earlier_[member] = earlier_[earlier_[member]];
        }
        return member;
    }

    void join(std::uint32_t one, std::uint32_t other) {
        const auto [first, second] = std::minmax({firstOf(one), firstOf(other)});
        earlier_[second] = first;
    }

private:
    std::vector<std::uint32_t> earlier_;
};

/// One image for each content, in the order of the hashes, which owes nothing to the files' names.
std::vector<std::uint32_t> joinExactCopies(std::span<const ImageMeasures* const> images, Groups& groups) {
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
            groups.join(order[place], order[place - 1]);
        }
    }
    order.erase(std::ranges::unique(order, {}, hashOf).begin(), order.end());
    return order;
}

} // namespace

bool areNearCopies(const ImageMeasures& one, const ImageMeasures& other) {
    const auto pixels =
        static_cast<float>(std::min({one.size.width, one.size.height, other.size.width, other.size.height}));
    // Pictures of one size were not resampled, and a fixed camera gives one size.
    const bool isResized = one.size != other.size;
    for (int side = coarseSide; side <= ImageMeasures::side; side *= 2) {
        const float fineness = std::min(static_cast<float>(side) / pixels, 2.0F); // Cells to a pixel.
        const Grid luma(one.luma, side);
        const Grid otherLuma(other.luma, side);
        const Tolerance ofMean{1.2F + 6 * fineness, isResized ? 0.015F + 0.3F * fineness : 0.09F * fineness};
        const Tolerance ofLuma{4.5F + 30 * fineness, isResized ? 0.03F + 0.8F * fineness : 0.4F * fineness};
        if ((side == coarseSide && !agreeOnAverage(luma, otherLuma, ofMean)) ||
            !agreeEverywhere(luma, otherLuma, ofLuma)) {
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

std::vector<std::uint32_t> groupCopies(std::span<const ImageMeasures* const> images,
                                       const JobControl& control) {
    constexpr std::size_t candidates = 8;
    constexpr std::size_t dimensions = std::size_t{coarseSide} * coarseSide;
    constexpr float widestGap = 25; // In grey levels, over the coarse cells. It only saves time.
    Groups groups(images.size());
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
    const NeighbourGraph graph = neighbourGraph(points, candidates, control.part(0, 0.8));
    for (std::size_t point = 0; point < points.size(); ++point) {
        if (point % pointsPerBlock == 0) {
            control.part(0.8, 1).reach(point, points.size());
        }
        for (const Neighbour& neighbour : graph.of(point)) {
            const std::uint32_t one = distinct[point];
            const std::uint32_t other = distinct[neighbour.point];
            if (neighbour.distance <= dimensions * widestGap * widestGap &&
                groups.firstOf(one) != groups.firstOf(other) && areNearCopies(*images[one], *images[other])) {
                groups.join(one, other);
            }
        }
    }
    std::vector<std::uint32_t> firsts(images.size());
    for (std::uint32_t image = 0; image < firsts.size(); ++image) {
        firsts[image] = groups.firstOf(image);
    }
    return firsts;
}

} // namespace oodscope
