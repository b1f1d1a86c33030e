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
    Within, ///< A detector's: the whole image in its own shape, as large as fits the size turned either way.
};
enum class Interpolation : std::uint8_t { Bilinear, Bicubic };
/// How a detector's logits become confidences. With Softmax, the last one is for "no object".
enum class BoxClasses : std::uint8_t { Softmax, Sigmoid };

/// Indexed by the enumerations' values.
inline constexpr std::array<std::string_view, 6> resizeNames{"crop",       "stretch", "pad",
                                                             "floor-crop", "squash",  "within"};
inline constexpr std::array<std::string_view, 2> interpolationNames{"bilinear", "bicubic"};
inline constexpr std::array<std::string_view, 2> boxClassesNames{"softmax", "sigmoid"};

/// Whether Preprocessing::crop plays a part.
constexpr bool cutsCentre(Resize resize) {
    return resize != Resize::Stretch && resize != Resize::Pad && resize != Resize::Within;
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
    /// A detector's only. It is here because, like the rest, an exported graph does not state it.
    std::optional<BoxClasses> boxClasses;

    bool operator==(const Preprocessing&) const = default;
};

/// The size at which the model sees a picture. Its area is never more than that of `preprocessing.size`.
PixelSize inputSizeFor(PixelSize picture, const Preprocessing& preprocessing);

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
    std::optional<BoxClasses> boxClasses;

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
