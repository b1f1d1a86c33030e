#include "model/script_module.h"

#include "core/error.h"
#include "model/torch_error.h"

#include <caffe2/serialize/in_memory_adapter.h>
#include <torch/csrc/jit/api/module.h>
#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/csrc/jit/runtime/operator.h>
#include <torch/csrc/jit/serialization/import.h>

#include <mutex>

namespace oodscope {
namespace {

constexpr std::array fileOperators{"aten::save", "aten::from_file"};

/// Loading already runs a module's __setstate__, so looking through the graph afterwards would be too late.
/// With these operators gone from the interpreter, code that names them does not compile.
void removeFileOperators() {
    static std::once_flag once;
    std::call_once(once, [] {
        for (const char* name : fileOperators) {
            const auto symbol = c10::Symbol::fromQualString(name);
            const std::vector<std::shared_ptr<torch::jit::Operator>> overloads =
                torch::jit::getAllOperatorsFor(symbol);
            for (const auto& overload : overloads) {
                torch::jit::deregisterOperator(overload->schema());
            }
        }
    });
}

torch::jit::Module load(std::span<const std::byte> archive, c10::Device device) {
    removeFileOperators();
    try {
        return torch::jit::load(
            std::make_shared<caffe2::serialize::MemoryReadAdapter>(archive.data(), archive.size()), device);
    } catch (const std::exception& error) {
        const std::string_view message = error.what();
        constexpr std::string_view unknown = "Unknown builtin op: ";
        const std::size_t at = message.find(unknown);
        if (at == std::string_view::npos) {
            throw InputError("is TorchScript that cannot be loaded (" + gistOf(error) +
                             "). Export it again.");
        }
        const std::string_view rest = message.substr(at + unknown.size());
        const std::string name(rest.substr(0, rest.find_first_of(".\n")));
        if (std::ranges::find(fileOperators, name) != fileOperators.end()) {
            throw InputError("is TorchScript that reads or writes files (" + name +
                             "), so it is not run. Export the classifier alone.");
        }
        throw InputError("is TorchScript that needs " + name +
                         ", which is not one of PyTorch's own operators. Export it without.");
    }
}

void widenToFloat(const at::Tensor& tensor) {
    if (tensor.is_floating_point() && tensor.scalar_type() != at::kFloat) {
        tensor.set_data(tensor.to(at::kFloat));
    }
}

/// As images × length, or undefined when it has another shape.
at::Tensor asVectors(const at::Tensor& tensor, std::int64_t images) {
    // A squeeze() in the model takes the batch dimension away from a single image.
    const at::Tensor batched = images == 1 && tensor.dim() < 2 ? tensor.reshape({1, -1}) : tensor;
    if (batched.dim() == 0 || batched.size(0) != images || batched.numel() == 0 ||
        !batched.is_floating_point()) {
        return {};
    }
    const auto longDimensions =
        std::ranges::count_if(batched.sizes().slice(1), [](std::int64_t size) { return size > 1; });
    return longDimensions > 1 ? at::Tensor() : batched.reshape({images, -1}).to(at::kFloat);
}

} // namespace

ScriptModule::ScriptModule(std::span<const std::byte> archive, c10::Device device) {
    torch::jit::Module module = load(archive, device);
    if (!module.find_method("forward")) {
        throw InputError(
            "is TorchScript with no forward method. Export a module whose forward takes a batch of images.");
    }
    className_ = module.type()->name()->name();
    for (const at::Tensor& parameter : module.parameters()) {
        parameters_ += static_cast<std::size_t>(parameter.numel());
        widenToFloat(parameter);
    }
    for (const at::Tensor& buffer : module.buffers()) {
        widenToFloat(buffer);
    }
    // A module that was saved frozen has no mode.
    if (module.hasattr("training")) {
        module.eval();
    }
    module = torch::jit::freeze(module);

    const torch::jit::Method method = module.get_method("forward");
    const auto& declared = method.function().getSchema().arguments();
    arguments_ = {module._ivalue(), c10::IValue()};
    for (std::size_t index = arguments_.size(); index < declared.size(); ++index) {
        if (!declared[index].default_value()) {
            throw InputError(
                "is TorchScript that needs \"" + declared[index].name() +
                "\" besides the images. Export a module whose forward takes a batch of images alone.");
        }
        arguments_.push_back(*declared[index].default_value());
    }
    if (declared.size() < 2 || declared[1].type()->kind() != c10::TypeKind::TensorType) {
        throw InputError("is TorchScript that takes no tensor. Export a classifier whose forward takes a "
                         "batch of images.");
    }

    const std::shared_ptr<torch::jit::Graph> graph = method.graph()->copy();
    forbidTf32(*graph);
    stem_ = firstConvolution(*graph);
    findings_ = exposeLogitsAndFeatures(*graph);
    function_ = std::make_unique<torch::jit::GraphFunction>("classify", graph, nullptr);
}

BatchOutputs ScriptModule::forward(const at::Tensor& input) const {
    // The optimiser would profile and recompile over the first batches, and change their rounding as it did.
    const torch::jit::GraphOptimizerEnabledGuard asWritten(false);
    torch::jit::Stack stack = arguments_;
    stack[1] = input;
    function_->run(stack);
    const auto& outputs = stack.front().toTupleRef().elements();

    BatchOutputs result;
    if (outputs[0].isTensor()) {
        result.logits = asVectors(outputs[0].toTensor(), input.size(0));
    }
    if (!result.logits.defined()) {
        throw std::runtime_error("it does not give one vector of class scores for each image");
    }
    if (findings_.features && outputs[1].toTensor().numel() == input.size(0) * *findings_.features) {
        result.features = outputs[1].toTensor().reshape({input.size(0), -1}).to(at::kFloat);
    }
    return result;
}

} // namespace oodscope
