#include "model/onednn/winograd_tiles.h"

#include "core/wide_vectors.h"

#include <numbers>

namespace oodscope::winograd {
namespace {

/// A pixel's next 16 channels. It may lie at any float's address.
using Channels
    [[gnu::vector_size(channelsAtOnce * sizeof(float)), gnu::aligned(sizeof(float)), gnu::may_alias]] = float;

constexpr double nearPoint = std::numbers::sqrt2 / 2;
constexpr double farPoint = std::numbers::sqrt2;
constexpr auto a = static_cast<float>(nearPoint);
constexpr auto b = static_cast<float>(farPoint);

/// Bᵀ, on six values `step` apart. Each result's coefficients are those of x(x² − a²)(x² − b²) less its own
/// root.
[[gnu::always_inline]] inline void evaluate(Channels* d, std::int64_t step) {
    const Channels nearEven = d[4 * step] - 2 * d[2 * step];
    const Channels nearOdd = a * (d[3 * step] - 2 * d[step]);
    const Channels farEven = d[4 * step] - 0.5F * d[2 * step];
    const Channels farOdd = b * (d[3 * step] - 0.5F * d[step]);
    d[0] += d[4 * step] - 2.5F * d[2 * step];
    d[5 * step] += d[step] - 2.5F * d[3 * step];
    d[step] = nearEven + nearOdd;
    d[2 * step] = nearEven - nearOdd;
    d[3 * step] = farEven + farOdd;
    d[4 * step] = farEven - farOdd;
}

/// Aᵀ: result i is the sum of each value times its point to the power i.
[[gnu::always_inline]] inline void interpolate(Channels* m, std::int64_t step) {
    const Channels nearEven = m[step] + m[2 * step];
    const Channels nearOdd = a * (m[step] - m[2 * step]);
    const Channels farEven = m[3 * step] + m[4 * step];
    const Channels farOdd = b * (m[3 * step] - m[4 * step]);
    m[0] += nearEven + farEven;
    m[step] = nearOdd + farOdd;
    m[2 * step] = 0.5F * nearEven + 2 * farEven;
    m[3 * step] = 0.5F * nearOdd + 2 * farOdd + m[5 * step];
}

/// A, from the first four of six values.
[[gnu::always_inline]] inline void spread(Channels* d, std::int64_t step) {
    const Channels nearEven = d[0] + 0.5F * d[2 * step];
    const Channels nearOdd = a * (d[step] + 0.5F * d[3 * step]);
    const Channels farEven = d[0] + 2 * d[2 * step];
    const Channels farOdd = b * (d[step] + 2 * d[3 * step]);
    d[5 * step] = d[3 * step];
    d[step] = nearEven + nearOdd;
    d[2 * step] = nearEven - nearOdd;
    d[3 * step] = farEven + farOdd;
    d[4 * step] = farEven - farOdd;
}

/// Where a tile lies in its image.
class Tile {
public:
    Tile(const TileRun& run, std::int64_t index) : run_(run) {
        const std::int64_t across = tilesAlong(run.width);
        const std::int64_t down = tilesAlong(run.height);
        const std::int64_t number = run.first + index;
        left_ = number % across * tileSide;
        top_ = number / across % down * tileSide;
        origin_ = ((number / (across * down) * run.height + top_) * run.width + left_) * run.channels;
    }

    bool isInImage(std::int64_t y, std::int64_t x) const {
        return top_ + y >= 0 && top_ + y < run_.height && left_ + x >= 0 && left_ + x < run_.width;
    }
    std::int64_t offset(std::int64_t y, std::int64_t x) const {
        return origin_ + (y * run_.width + x) * run_.channels;
    }

    /// Asks for the tile that starts `below` rows further down. A training batch is far larger than the
    /// cache, and the processor does not see this pattern by itself.
    [[gnu::always_inline]] void prefetch(const float* images, std::int64_t below) const {
        for (std::int64_t y = below; y < below + tileSide; ++y) {
#pragma GCC unroll 4
            for (std::int64_t x = 0; x < tileSide; ++x) {
                __builtin_prefetch(images + offset(y, x), 0, 2);
            }
        }
    }

private:
    TileRun run_;
    std::int64_t left_;
    std::int64_t top_;
    std::int64_t origin_;
};

} // namespace

std::array<double, patchSide * 3> kernelTransform() {
    // A point's powers, over the product of its distances to the other finite points.
    constexpr double nearScale = -1 / 1.5;
    constexpr double farScale = 1 / 6.0;
    std::array<double, patchSide * 3> rows{};
    auto* next = rows.data();
    for (const auto& [point, scale] : {std::array{0.0, 1.0},
                                       {nearPoint, nearScale},
                                       {-nearPoint, nearScale},
                                       {farPoint, farScale},
                                       {-farPoint, farScale}}) {
        *next++ = scale;
        *next++ = scale * point;
        *next++ = scale * point * point;
    }
    rows.back() = 1;
    return rows;
}

OODSCOPE_WIDE_VECTORS void transformInput(const float* images, const TileRun& tiles, float* transformed) {
    const TileRun run = tiles; // A copy, which the stores below cannot alias.
    for (std::int64_t index = 0; index < run.count; ++index) {
        const Tile tile(run, index);
        for (std::int64_t channel = 0; channel < run.channels; channel += channelsAtOnce) {
            tile.prefetch(images + channel, 2 * tileSide + 1);
            alignas(sizeof(Channels)) Channels patch[planes];
            for (std::int64_t y = 0; y < patchSide; ++y) {
#pragma GCC unroll 6
                for (std::int64_t x = 0; x < patchSide; ++x) {
                    patch[y * patchSide + x] =
                        tile.isInImage(y - 1, x - 1)
                            ? *reinterpret_cast<const Channels*>(images + tile.offset(y - 1, x - 1) + channel)
                            : Channels{};
                }
                evaluate(&patch[y * patchSide], 1);
            }
            float* target = transformed + index * run.channels + channel;
            for (std::int64_t x = 0; x < patchSide; ++x) {
                evaluate(&patch[x], patchSide);
#pragma GCC unroll 6
                for (std::int64_t plane = x; plane < planes; plane += patchSide) {
                    *reinterpret_cast<Channels*>(target + plane * run.planeStride) = patch[plane];
                }
            }
        }
    }
}

OODSCOPE_WIDE_VECTORS void transformGradient(const float* images, const TileRun& tiles, float* transformed) {
    const TileRun run = tiles;
    for (std::int64_t index = 0; index < run.count; ++index) {
        const Tile tile(run, index);
        for (std::int64_t channel = 0; channel < run.channels; channel += channelsAtOnce) {
            tile.prefetch(images + channel, 2 * tileSide);
            alignas(sizeof(Channels)) Channels patch[planes];
            for (std::int64_t y = 0; y < tileSide; ++y) {
#pragma GCC unroll 4
                for (std::int64_t x = 0; x < tileSide; ++x) {
                    patch[y * patchSide + x] =
                        tile.isInImage(y, x)
                            ? *reinterpret_cast<const Channels*>(images + tile.offset(y, x) + channel)
                            : Channels{};
                }
                spread(&patch[y * patchSide], 1);
            }
            float* target = transformed + index * run.channels + channel;
            for (std::int64_t x = 0; x < patchSide; ++x) {
                spread(&patch[x], patchSide);
#pragma GCC unroll 6
                for (std::int64_t plane = x; plane < planes; plane += patchSide) {
                    *reinterpret_cast<Channels*>(target + plane * run.planeStride) = patch[plane];
                }
            }
        }
    }
}

OODSCOPE_WIDE_VECTORS void transformOutput(const float* transformed, const TileRun& tiles,
                                           const Finish& finish, float* images) {
    const TileRun run = tiles;
    const auto [bias, addsToTarget, relu] = finish;
    for (std::int64_t index = 0; index < run.count; ++index) {
        const Tile tile(run, index);
        for (std::int64_t channel = 0; channel < run.channels; channel += channelsAtOnce) {
            tile.prefetch(images + channel, 2 * tileSide);
            alignas(sizeof(Channels)) Channels patch[planes];
            const float* source = transformed + index * run.channels + channel;
            for (std::int64_t x = 0; x < patchSide; ++x) {
#pragma GCC unroll 6
                for (std::int64_t y = 0; y < patchSide; ++y) {
                    patch[y * patchSide + x] =
                        *reinterpret_cast<const Channels*>(source + (y * patchSide + x) * run.planeStride);
                }
                interpolate(&patch[x], patchSide);
            }
            for (std::int64_t y = 0; y < tileSide; ++y) {
                interpolate(&patch[y * patchSide], 1);
                for (std::int64_t x = 0; x < tileSide && tile.isInImage(y, x); ++x) {
                    Channels& target = *reinterpret_cast<Channels*>(images + tile.offset(y, x) + channel);
                    Channels value =
                        patch[y * patchSide + x] + *reinterpret_cast<const Channels*>(bias + channel);
                    if (addsToTarget) {
                        value += target;
                    }
                    // Written so that a NaN stays one.
                    target = relu ? (value < 0 ? Channels{} : value) : value;
                }
            }
        }
    }
}

} // namespace oodscope::winograd
