#pragma once

#include "model/exported/dataflow.h"

#include <ATen/core/ATen_fwd.h>
#include <c10/core/Device.h>

namespace oodscope {

struct FirstConvolution {
    std::int64_t channels = 0;
    std::int64_t stride = 0;
};

/// What a file says of its input. A zero leaves that dimension open.
struct DeclaredInput {
    std::int64_t images = 0;
    std::int64_t channels = 0;
    int height = 0;
    int width = 0;
    std::optional<bool> channelsLast;
    bool takesBytes = false; ///< Pixels from 0 to 255, which it normalises itself.
};

/// What a TorchScript or ONNX file shows without being run.
struct GraphFacts {
    std::string format; ///< As in "is TorchScript that…".
    std::string architecture;
    std::size_t parameters = 0;
    c10::Device device = c10::kCPU;
    bool runsInAten = false; ///< And so has gradients.
    /// It samples a map at computed places, as deformable attention does.
    bool samplesMaps = false;
    DeclaredInput input;
    std::optional<FirstConvolution> stem;
    Dataflow flow; ///< Valid while its graph lives.
};

class ExportedGraph {
public:
    /// From a batch of floats to some of the graph's values. Safe on several threads at once.
    using Forward = std::function<std::vector<at::Tensor>(const at::Tensor&)>;

    virtual ~ExportedGraph() = default;

    virtual const GraphFacts& facts() const = 0;
    /// A function that gives these values, undefined where one is not a tensor of numbers. It may outlive the
    /// graph.
    virtual Forward expose(const std::vector<ValueId>& values) = 0;
};

} // namespace oodscope
