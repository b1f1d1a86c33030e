#pragma once

#include "model/exported/graph.h"

#include <torch/csrc/jit/ir/ir.h>

// Reading and editing the graph of a frozen TorchScript classifier.
namespace oodscope {

struct TracedScript {
    Dataflow flow;
    std::vector<torch::jit::Value*> values; ///< By ValueId.
};

/// `graph` is a method's: the images are its second input.
TracedScript traceDataflow(torch::jit::Graph& graph);

/// A trace records that TF32 was allowed in each convolution, which overrides the process's setting.
void forbidTf32(torch::jit::Graph& graph);

bool samplesMaps(torch::jit::Graph& graph);

std::optional<FirstConvolution> firstConvolution(torch::jit::Graph& graph);

} // namespace oodscope
