#pragma once

#include "core/outputs.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// A network as plain data, written once. Each executor gives these few operators its own meaning.
namespace oodscope {

/// Names an activation: 0 is the input, and layer i makes slot i + 1.
using Slot = std::size_t;
using Shape = std::vector<std::int64_t>;

/// relu(norm(conv(input)) + add), padded to keep the size at stride 1.
struct Convolution {
    Slot input = 0;
    std::string name; ///< Has NAME.weight, and NAME.bias in place of a norm.
    std::string norm; ///< A BatchNorm's name; empty once it is folded.
    std::int64_t stride = 1;
    std::int64_t groups = 1;
    std::optional<Slot> add;
    bool relu = true;
};

struct MaxPool {
    static constexpr std::int64_t kernel = 3;
    static constexpr std::int64_t stride = 2;
    static constexpr std::int64_t padding = 1;

    Slot input = 0;
};

/// The ResNet paper's parameter-free shortcut: every stride-th pixel, with zero channels on either side.
struct PaddedShortcut {
    Slot input = 0;
    std::int64_t stride = 1;
    std::int64_t zerosEachSide = 0;
};

using Layer = std::variant<Convolution, MaxPool, PaddedShortcut>;

enum class HeadKind : std::uint8_t { Linear, DeConfI, DeConfC, DeConfE };

/// Turns the last activation, averaged over its pixels, into logits.
struct Head {
    HeadKind kind = HeadKind::Linear;
    std::string name; ///< Has NAME.weight, a row for each class.
    std::int64_t classes = 0;
    std::int64_t features = 0;
    bool hasBias = true;
};

/// What a tensor is for, which decides how training starts and treats it.
enum class TensorUse : std::uint8_t { Kernel, Dividend, Scale, Shift, RunningMean, RunningVariance };

struct DeclaredTensor {
    Shape shape;
    TensorUse use = TensorUse::Kernel;
};

struct Network {
    static constexpr double normEpsilon = 1e-5;

    std::string title;
    std::int64_t inputChannels = 3;
    std::vector<Layer> layers;
    Head head;
    std::map<std::string, DeclaredTensor> tensors;

    /// Appends a layer and names its result.
    Slot append(Layer layer);
    void declareNorm(const std::string& name, std::int64_t channels);

    OutputLayout layout() const;
    /// For each slot, the index of the last layer that reads it; the layer count for the last slot.
    std::vector<std::size_t> lastReaders() const;
};

} // namespace oodscope
