#include "model/script_module.h"

#include "core/error.h"
#include "model/script_graph.h"
#include "model/torch_error.h"
#ifdef OODSCOPE_WITH_ONEDNN
#include "model/onednn/script_convolutions.h"
#endif

#include <caffe2/serialize/in_memory_adapter.h>
#include <torch/csrc/jit/api/function_impl.h>
#include <torch/csrc/jit/api/module.h>
#include <torch/csrc/jit/passes/dead_code_elimination.h>
#include <torch/csrc/jit/passes/remove_mutation.h>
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

std::function<void(torch::jit::Stack&)> runnerOf(const std::shared_ptr<torch::jit::Graph>& graph,
                                                 [[maybe_unused]] c10::Device device) {
    const auto function = std::make_shared<torch::jit::GraphFunction>("classify", graph, nullptr);
#ifdef OODSCOPE_WITH_ONEDNN
    if (device.is_cpu()) {
        return [function, convolutions = ScriptConvolutions(*graph)](torch::jit::Stack& stack) {
            convolutions.serve([&] { function->run(stack); });
        };
    }
#endif
    return [function](torch::jit::Stack& stack) { function->run(stack); };
}

class ScriptModule final : public ExportedGraph {
public:
    ScriptModule(std::span<const std::byte> archive, c10::Device device);

    const GraphFacts& facts() const override { return facts_; }
    Forward expose(const std::vector<ValueId>& values) override;

private:
    GraphFacts facts_;
    std::vector<c10::IValue> arguments_; ///< The module, a place for the input, and the defaults of the rest.
    std::shared_ptr<torch::jit::Graph> graph_;
    std::vector<torch::jit::Value*> values_;
};

ScriptModule::ScriptModule(std::span<const std::byte> archive, c10::Device device)
    : facts_{.format = "TorchScript", .device = device, .runsInAten = true} {
    torch::jit::Module module = load(archive, device);
    if (!module.find_method("forward")) {
        throw InputError(
            "is TorchScript with no forward method. Export a module whose forward takes a batch of images.");
    }
    facts_.architecture = module.type()->name()->name();
    for (const at::Tensor& parameter : module.parameters()) {
        facts_.parameters += static_cast<std::size_t>(parameter.numel());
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

    graph_ = method.graph()->copy();
    forbidTf32(*graph_);
    // In place, it would overwrite the logits.
    torch::jit::RemoveTensorMutation(
        graph_, [](torch::jit::Node* node) { return node->kind() == c10::aten::sigmoid_; });
    facts_.stem = firstConvolution(*graph_);
    facts_.samplesMaps = samplesMaps(*graph_);
    TracedScript traced = traceDataflow(*graph_);
    facts_.flow = std::move(traced.flow);
    values_ = std::move(traced.values);
}

ExportedGraph::Forward ScriptModule::expose(const std::vector<ValueId>& values) {
    std::vector<torch::jit::Value*> outputs;
    std::ranges::transform(values, std::back_inserter(outputs), [this](ValueId id) { return values_[id]; });
    graph_->eraseOutput(0);
    graph_->registerOutput(graph_->appendNode(graph_->createTuple(outputs))->output());
    const std::shared_ptr<torch::jit::Graph> pruned = graph_->copy();
    torch::jit::EliminateDeadCode(pruned);

    return [run = runnerOf(pruned, facts_.device), arguments = arguments_](const at::Tensor& input) {
        // The optimiser would profile and recompile over the first batches, and change their rounding as it
        // did.
        const torch::jit::GraphOptimizerEnabledGuard asWritten(false);
        torch::jit::Stack stack = arguments;
        stack[1] = input;
        run(stack);
        std::vector<at::Tensor> tensors;
        for (const c10::IValue& value : stack.front().toTupleRef().elements()) {
            tensors.push_back(value.isTensor() ? value.toTensor() : at::Tensor());
        }
        return tensors;
    };
}

} // namespace

std::unique_ptr<ExportedGraph> openScriptGraph(std::span<const std::byte> archive, c10::Device device) {
    return std::make_unique<ScriptModule>(archive, device);
}

} // namespace oodscope
