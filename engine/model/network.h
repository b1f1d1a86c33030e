#pragma once

#include "core/head_kind.h"
#include "core/outputs.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// A network as plain data, written once. Each executor gives these few operators its own meaning.
// Every value is images × channels × height × width. A transformer's tokens are one row of pixels.
namespace oodscope {

/// Names a value: 0 is the input, and layer i makes slot i + 1.
using Slot = std::size_t;
using Shape = std::vector<std::int64_t>;

enum class Activation : std::uint8_t {
    None,
    Relu,
    Relu6,
    Silu,
    HardSwish,
    Gelu,
    TanhGelu,
    Sigmoid,
    HardSigmoid,
    Tanh
};

enum class Padding : std::uint8_t {
    Centred, ///< Half the kernel on each side.
    Same,    ///< TensorFlow's: just enough to cover every pixel, with the odd one at the end.
    None,
};

/// How a kernel passes along one side of an image.
struct Sweep {
    std::int64_t before = 0;
    std::int64_t after = 0;
    std::int64_t stops = 0;
};

/// Throws an InputError, whose message follows a file's name, when the kernel does not fit.
Sweep sweepAlong(std::int64_t length, std::int64_t kernel, std::int64_t stride, Padding padding);

struct Norm {
    std::string name;
    double epsilon = 1e-5;
};

/// activation(scale · norm(conv(input)) + add). A kernel stored as a matrix is a linear layer on each pixel.
struct Convolution {
    Slot input = 0;
    std::string name;
    bool hasBias = false;
    Norm norm;         ///< A BatchNorm, if it is named.
    std::string scale; ///< A tensor with a factor for each channel, if it is named.
    std::int64_t stride = 1;
    std::int64_t groups = 1;
    Padding padding = Padding::Centred;
    std::optional<Slot> add;
    Activation activation = Activation::None;
    bool addsLast = false; ///< After the activation.

    std::string weight() const { return tensor("weight"); }
    std::string bias() const { return tensor("bias"); }
    /// PyTorch's own attention calls its tensors in_proj_weight and in_proj_bias, with no dot.
    std::string tensor(const char* part) const { return name + (name.ends_with('_') ? "" : ".") + part; }
};

/// One that follows no convolution.
struct BatchNorm {
    Slot input = 0;
    Norm norm;
    Activation activation = Activation::None;
};

/// Over the channels of each pixel.
struct LayerNorm {
    Slot input = 0;
    Norm norm;
};

struct MaxPool {
    static constexpr std::int64_t kernel = 3;
    static constexpr std::int64_t stride = 2;

    Slot input = 0;
};

/// Halves the image. Padding::Same keeps an odd last row and column, and Padding::None drops them.
struct AveragePool {
    static constexpr std::int64_t kernel = 2;
    static constexpr std::int64_t stride = 2;

    Slot input = 0;
    Padding padding = Padding::None;
};

/// The ResNet paper's parameter-free shortcut: every stride-th pixel, with zero channels on either side.
struct PaddedShortcut {
    Slot input = 0;
    std::int64_t stride = 1;
    std::int64_t zerosEachSide = 0;
};

/// One pixel: the mean of all the columns, or of some tokens.
struct Mean {
    Slot input = 0;
    std::int64_t first = 0;
    std::optional<std::int64_t> end;
};

/// Along the channels.
struct Concatenation {
    std::vector<Slot> inputs;
};

/// `factor` has the input's shape, or is one pixel.
struct Product {
    Slot input = 0;
    Slot factor = 0;
};

/// The SiLU of the first half of the channels, times the second half.
struct SwiGlu {
    Slot input = 0;
};

/// How each maker fits a square grid of learnt positions to another. All are bicubic.
enum class Resampling : std::uint8_t { Plain, Antialiased, OffsetByATenth };

/// Lays patches in a row behind some learnt tokens, and adds their positions.
struct Tokens {
    Slot input = 0;
    std::vector<std::string> leading; ///< Tensors of 1 × tokens × channels.
    std::string positions;
    std::int64_t positionedLeading = 0; ///< How many rows of `positions` come before the grid.
    Resampling resampling = Resampling::Plain;
};

/// The input's channels are the queries, then the keys, then the values.
struct Attention {
    Slot input = 0;
    std::int64_t heads = 1;
};

using Layer = std::variant<Convolution, BatchNorm, LayerNorm, MaxPool, AveragePool, PaddedShortcut, Mean,
                           Concatenation, Product, SwiGlu, Tokens, Attention>;

/// In the order of the layer's fields.
std::vector<Slot> inputsOf(const Layer& layer);

/// Turns the last value, which is one pixel, into logits.
struct Head {
    HeadKind kind = HeadKind::Linear;
    std::string name;         ///< Has NAME.weight, a row for each class.
    std::int64_t classes = 0; ///< None in a network that gives features alone.
    std::int64_t features = 0;
    bool hasBias = true;
    /// A distilled DeiT's second linear layer. Each takes half of the features, and their logits are
    /// averaged.
    std::string twin;
    std::vector<std::string> hidden; ///< The last layers of the network, which came with this head.
    std::int64_t placeholders = 0;   ///< PROSER's dummy classifiers.
    EvidenceFunction evidence = EvidenceFunction::Softplus;
};

/// What a tensor is for, which decides how training starts and treats it.
enum class TensorUse : std::uint8_t {
    Kernel,
    Dividend,
    Embedding,
    Scale,
    Shift,
    RunningMean,
    RunningVariance
};

struct DeclaredTensor {
    Shape shape;
    TensorUse use = TensorUse::Kernel;
};

struct Network {
    std::string title;
    std::int64_t inputChannels = 3;
    std::vector<Layer> layers;
    Head head;
    std::map<std::string, DeclaredTensor> tensors;

    void declareNorm(const std::string& name, std::int64_t channels);

    OutputLayout layout() const;
    /// For each slot, the index of the last layer that reads it; the layer count for the last slot.
    std::vector<std::size_t> lastReaders() const;
};

} // namespace oodscope
