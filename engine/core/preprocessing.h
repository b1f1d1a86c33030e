#pragma once

#include "core/picture.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace oodscope {

enum class Resize : std::uint8_t {
    Crop,      ///< The shorter side goes to size ÷ crop, then the centre is cut.
    Stretch,   ///< The whole image, whatever its shape.
    Pad,       ///< The whole image in its own shape, centred on black.
    FloorCrop, ///< As Crop, but the cut starts half a pixel early where it must choose, as in transformers.
    Squash,    ///< Both sides go to size ÷ crop, then the centre is cut.
};
enum class Interpolation : std::uint8_t { Bilinear, Bicubic };

/// Indexed by the enumerations' values.
inline constexpr std::array<std::string_view, 5> resizeNames{"crop", "stretch", "pad", "floor-crop",
                                                             "squash"};
inline constexpr std::array<std::string_view, 2> interpolationNames{"bilinear", "bicubic"};

/// Whether Preprocessing::crop plays a part.
constexpr bool cutsCentre(Resize resize) {
    return resize != Resize::Stretch && resize != Resize::Pad;
}

using ChannelValues = std::array<double, Picture::channels>;

/// How a picture becomes a model's input. The defaults are torchvision's for ImageNet.
struct Preprocessing {
    static constexpr int largestSide = 4096;

    PixelSize size{224, 224};
    Resize resize = Resize::Crop;
    double crop = 0.875;
    Interpolation interpolation = Interpolation::Bilinear;
    ChannelValues mean{0.485, 0.456, 0.406}; ///< In 0..1 units, always in R, G, B order.
    ChannelValues std{0.229, 0.224, 0.225};
    bool bgr = false; ///< The model takes its channels as B, G, R.

    bool operator==(const Preprocessing&) const = default;
};

/// The best guess for a model that takes this size. Datasets of small images are not cropped.
Preprocessing usualPreprocessing(PixelSize size);

/// The settings that a user or a model's configuration states; the rest stay as they were.
struct PreprocessingChoices {
    std::optional<PixelSize> size;
    std::optional<Resize> resize;
    std::optional<double> crop;
    std::optional<Interpolation> interpolation;
    std::optional<ChannelValues> mean;
    std::optional<ChannelValues> std;
    std::optional<bool> bgr;

    static PreprocessingChoices allOf(const Preprocessing& preprocessing);
    /// Throws InputError when the result is out of range.
    Preprocessing appliedTo(Preprocessing base) const;
    /// These choices, and `weaker`'s where these are silent.
    PreprocessingChoices over(const PreprocessingChoices& weaker) const;
    /// Whether size, mean and std are all stated: a wrong guess at those changes every result.
    bool statesEssentials() const { return size && mean && std; }

    bool operator==(const PreprocessingChoices&) const = default;
};

/// One line with every setting at full precision, so equal lines mean equal settings.
std::string describe(const Preprocessing& preprocessing);

} // namespace oodscope
