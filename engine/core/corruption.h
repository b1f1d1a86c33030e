#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace oodscope {

/// ImageNet-C's kinds. Hendrycks and Dietterich, ICLR 2019.
enum class CorruptionKind : std::uint8_t {
    GaussianNoise,
    ShotNoise,
    ImpulseNoise,
    DefocusBlur,
    GlassBlur,
    MotionBlur,
    ZoomBlur,
    Snow,
    Frost,
    Fog,
    Brightness,
    Contrast,
    ElasticTransform,
    Pixelate,
    JpegCompression,
};

/// Indexed by the enumeration's values.
inline constexpr std::array<std::string_view, 15> corruptionNames{
    "gaussian_noise",    "shot_noise", "impulse_noise",   "defocus_blur", "glass_blur", "motion_blur",
    "zoom_blur",         "snow",       "frost",           "fog",          "brightness", "contrast",
    "elastic_transform", "pixelate",   "jpeg_compression"};

inline constexpr auto allCorruptionKinds = [] {
    std::array<CorruptionKind, corruptionNames.size()> kinds{};
    for (std::size_t index = 0; index < kinds.size(); ++index) {
        kinds[index] = static_cast<CorruptionKind>(index);
    }
    return kinds;
}();

constexpr std::string_view nameOf(CorruptionKind kind) {
    return corruptionNames.at(static_cast<std::size_t>(kind));
}

struct Corruption {
    static constexpr int highestSeverity = 5;

    CorruptionKind kind = CorruptionKind::GaussianNoise;
    int severity = 0; ///< 0 leaves the picture as it is.

    bool operator==(const Corruption&) const = default;
};

} // namespace oodscope
