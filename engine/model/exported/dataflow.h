#pragma once

#include "model/runnable.h"

#include <functional>
#include <string>

// A TorchScript or ONNX graph, cut down to what it takes to find its logits and features.
namespace oodscope {

using ValueId = std::size_t;

enum class Operation : std::uint8_t {
    Other,
    Reshape, ///< Changes no number.
    Softmax,
    LogSoftmax,
    Sigmoid,
    Log,
    Layer, ///< A convolution or a product of matrices.
    Add,   ///< These four have a constant as their second operand.
    Subtract,
    Multiply,
    Divide,
};

constexpr bool isArithmetic(Operation operation) {
    return operation >= Operation::Add;
}

/// How one value is computed from the images. Constants and shapes have no step.
struct FlowStep {
    Operation operation = Operation::Other;
    std::vector<ValueId> sources; ///< Each once, and all earlier than this step.
    /// Of a layer that takes its one source as its input. Gives none unless its weights are plain constants.
    std::function<std::optional<LastLayer>()> weights;
    /// Of the four with a constant. Gives no numbers when they cannot be read.
    std::function<std::vector<double>()> operand;

    /// Sets `operand` from the operator's other input, or makes the step Other if the order rules that out.
    void takeOperand(bool sourceIsFirst, std::function<std::vector<double>(int input)> constantAt);
};

struct Dataflow {
    struct Output {
        ValueId value = 0;
        std::string name;         ///< May be empty.
        std::size_t position = 0; ///< Among all that the model returns, from 0.
    };

    std::vector<FlowStep> steps{FlowStep{}}; ///< The first is the images.
    std::vector<Output> outputs;

    /// Makes the step Other if it has several sources, unless it is a layer.
    ValueId add(FlowStep step);

    ValueId beforeReshaping(ValueId value) const;
    bool isComputedFrom(ValueId target, ValueId source) const;
    /// The same by way of a layer, as logits are from an embedding.
    bool buildsOn(ValueId target, ValueId source) const;
    /// The last value that both are computed from, and that nothing bypasses.
    ValueId forkOf(ValueId first, ValueId second) const;
};

} // namespace oodscope
