#pragma once

#include <torch/csrc/jit/ir/ir.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

// Reading and editing the graph of a frozen TorchScript classifier.
namespace oodscope {

struct GraphFindings {
    std::optional<std::int64_t> features; ///< The last linear layer's input width, if it was found.
    /// That layer, with the constant steps after it multiplied in. Undefined where they could not be.
    at::Tensor weight;
    at::Tensor bias;
    bool endedInSigmoid = false;
    bool hidesSquashing =
        false; ///< What it returns is made from probabilities, in a way that was not undone.
    std::vector<std::string> notes;
};

/// Makes the graph return (logits, features), or (logits,) when no last linear layer is found.
/// A final softmax, log-softmax or sigmoid is left out.
GraphFindings exposeLogitsAndFeatures(torch::jit::Graph& graph);

/// A trace records that TF32 was allowed in each convolution, which overrides the process's setting.
void forbidTf32(torch::jit::Graph& graph);

struct FirstConvolution {
    std::int64_t channels = 0;
    std::int64_t stride = 0;
};

std::optional<FirstConvolution> firstConvolution(torch::jit::Graph& graph);

} // namespace oodscope
