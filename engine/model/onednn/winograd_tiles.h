#pragma once

#include <array>
#include <cstdint>

// The transforms of Winograd's F(4×4, 3×3) (Lavin and Gray, CVPR 2016), on channels-last arrays.
// They interpolate at 0, ±√½, ±√2 and infinity, which rounds less than the paper's 0, ±1 and ±2.
namespace oodscope::winograd {

inline constexpr std::int64_t tileSide = 4;
inline constexpr std::int64_t patchSide = 6;
inline constexpr std::int64_t planes = patchSide * patchSide;
/// Channel counts must be multiples of this.
inline constexpr std::int64_t channelsAtOnce = 16;

/// The 6×3 matrix G, by rows: a 3×3 kernel k becomes G k Gᵀ.
std::array<double, patchSide * 3> kernelTransform();

/// Some consecutive tiles of a batch of images.
struct TileRun {
    std::int64_t height = 0;
    std::int64_t width = 0;
    std::int64_t channels = 0;
    std::int64_t first = 0;
    std::int64_t count = 0;
    std::int64_t planeStride = 0; ///< Of the transformed array, which is planes × tiles × channels.
};

constexpr std::int64_t tilesAlong(std::int64_t side) {
    return (side + tileSide - 1) / tileSide;
}

void transformInput(const float* images, const TileRun& tiles, float* transformed);

/// The transpose of transformOutput(), which takes a gradient of the outputs back to the planes.
void transformGradient(const float* images, const TileRun& tiles, float* transformed);

struct Finish {
    const float* bias = nullptr;
    bool addsToTarget = false;
    bool relu = false;
};

void transformOutput(const float* transformed, const TileRun& tiles, const Finish& finish, float* images);

} // namespace oodscope::winograd
