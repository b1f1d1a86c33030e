#pragma once

#include "model/eager.h"
#include "model/script_graph.h"

#include <torch/csrc/jit/api/function_impl.h>

#include <span>

namespace oodscope {

/// A TorchScript file, frozen on one device, with its logits and features brought out.
class ScriptModule {
public:
    /// Throws an InputError whose message follows a file's name.
    ScriptModule(std::span<const std::byte> archive, c10::Device device);

    /// Safe on several threads at once. Throws unless the model gives one vector for each image.
    /// The features are undefined unless they too are one vector for each image.
    BatchOutputs forward(const at::Tensor& input) const;

    const GraphFindings& findings() const { return findings_; }
    const std::optional<FirstConvolution>& stem() const { return stem_; }
    const std::string& className() const { return className_; }
    std::size_t parameters() const { return parameters_; }

private:
    std::vector<c10::IValue> arguments_; ///< The module, a place for the input, and the defaults of the rest.
    std::unique_ptr<torch::jit::GraphFunction> function_;
    GraphFindings findings_;
    std::optional<FirstConvolution> stem_;
    std::string className_;
    std::size_t parameters_ = 0;
};

} // namespace oodscope
