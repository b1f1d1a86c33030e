#pragma once

#include "core/preprocessing.h"
#include "core/stated_network.h"
#include "model/families/builder.h"
#include "model/families/checkpoint.h"

// What the families of networks share when they read a checkpoint.
namespace oodscope {

/// A network up to its features, under the checkpoint's own names.
struct Backbone {
    Builder builder;
    Flow features;
    Preprocessing usual;            ///< Of this variant, from this source.
    std::vector<std::string> notes; ///< What names and shapes could not settle.
    /// Whether ReLU is its only activation, and so the one that a head with hidden layers is taken to have.
    bool isAllRelu = false;
    std::optional<Head> head; ///< When the family has one of its own kind.
};

/// Each gives none for another family's checkpoint, and throws an InputError with a clause for a faulty one.
std::optional<Backbone> readConvNeXt(Checkpoint& checkpoint, const StatedNetwork& stated);
std::optional<Backbone> readDenseNet(Checkpoint& checkpoint, const StatedNetwork& stated);
std::optional<Backbone> readMobileNet(Checkpoint& checkpoint, const StatedNetwork& stated);
std::optional<Backbone> readResNet(Checkpoint& checkpoint, const StatedNetwork& stated);
std::optional<Backbone> readSmallCnn(Checkpoint& checkpoint, const StatedNetwork& stated);
std::optional<Backbone> readViT(Checkpoint& checkpoint, const StatedNetwork& stated);
std::optional<Backbone> readWideResNet(Checkpoint& checkpoint, const StatedNetwork& stated);

/// Adds the classifier that the checkpoint has beyond the backbone's tensors, if it has one.
void attachClassifier(Backbone& backbone, const Checkpoint& checkpoint);

inline constexpr ChannelValues halves{0.5, 0.5, 0.5};

/// The two sets of statistics that CIFAR's training scripts pass around.
inline constexpr Preprocessing cifarByPixel{.size = {32, 32},
                                            .crop = 1,
                                            .mean = {125.3 / 255, 123.0 / 255, 113.9 / 255},
                                            .std = {63.0 / 255, 62.1 / 255, 66.7 / 255}};
inline constexpr Preprocessing cifarByImage{
    .size = {32, 32}, .crop = 1, .mean = {0.4914, 0.4822, 0.4465}, .std = {0.2023, 0.1994, 0.2010}};

/// The shorter side goes to `resized`, and a square of `side` is cut from the centre.
constexpr Preprocessing centreCrop(int side, double resized, Interpolation interpolation) {
    return {.size = {side, side}, .crop = side / resized, .interpolation = interpolation};
}

/// The activation that a configuration states, or else `usual`.
Activation activationOf(const StatedNetwork& stated, Activation usual);

} // namespace oodscope
