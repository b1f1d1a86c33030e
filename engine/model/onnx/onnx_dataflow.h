#pragma once

#include "model/exported/graph.h"

namespace onnx {
class GraphProto;
}

namespace oodscope {

struct TracedOnnx {
    Dataflow flow;                   ///< It refers to the graph's nodes and initialisers.
    std::vector<std::string> values; ///< Their names, by ValueId.
    std::optional<FirstConvolution> stem;
};

/// `images` names the input.
TracedOnnx traceDataflow(const onnx::GraphProto& graph, const std::string& images);

} // namespace oodscope
