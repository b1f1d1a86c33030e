#include "model/onednn/script_convolutions.h"

#include "model/onednn/primitives.h"
#include "model/onednn/winograd.h"
#include "model/threads.h"

#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>
#include <c10/util/ScopeExit.h>
#include <torch/csrc/jit/ir/constants.h>
#include <torch/csrc/jit/ir/ir.h>
#include <torch/csrc/jit/runtime/custom_operator.h>

namespace oodscope {

struct ScriptConvolutions::Steps {
    struct Entry {
        Convolution layer;
        at::Tensor kernel;
        at::Tensor bias;
        std::int64_t padding = 0;
    };

    const Step& stepFor(std::size_t index, const Window& window) {
        const std::scoped_lock lock(mutex);
        Step& step = made[{index, window.from}];
        if (!step.run) {
            const auto& [layer, stored, bias, padding] = entries[index];
            const at::Tensor kernel = stored.contiguous();
            step = suitsWinograd(layer, kernel, window.from)
                       ? winogradStep(layer, kernel, kernels.ofLayer(index), bias, window.from, cpuEngine())
                       : convolutionStep(layer, kernel, kernels.ofLayer(index), bias, window, cpuEngine());
        }
        return step;
    }

    at::Tensor convolve(std::size_t index, const at::Tensor& x) {
        const auto& [layer, kernel, bias, padding] = entries.at(index);
        // ATen keeps the layout that a model's view() may count on, and words the errors.
        if (x.requires_grad() || x.dim() != 4 || x.scalar_type() != at::kFloat || x.numel() == 0 ||
            x.suggest_memory_format() != at::MemoryFormat::ChannelsLast ||
            x.size(1) != kernel.size(1) * layer.groups ||
            std::min(x.size(2), x.size(3)) + 2 * padding < kernel.size(2)) {
            return at::conv2d(x, kernel, bias, layer.stride, padding, /*dilation=*/1, layer.groups);
        }
        const ThreadLimit oneThread(1);
        const Window window(x.sizes().vec(), kernel.size(2), layer.stride, layer.padding);
        const Step& step = stepFor(index, window);
        const at::Tensor dense = x.contiguous(at::MemoryFormat::ChannelsLast);
        const at::Tensor scratch = at::empty({static_cast<std::int64_t>(step.scratchBytes)}, at::kByte);
        at::Tensor result =
            at::empty(window.output(kernel.size(0)), at::kFloat, at::MemoryFormat::ChannelsLast);
        auto* source = dense.data_ptr<float>();
        step.run(dnnl::stream(cpuEngine()), {&source, 1}, result.data_ptr<float>(),
                 static_cast<std::byte*>(scratch.data_ptr()));
        return result;
    }

    std::vector<Entry> entries;
    PackedKernels kernels;
    std::mutex mutex;
    std::map<std::pair<std::size_t, dnnl::memory::dims>, Step> made;
};

namespace {

using torch::jit::Node;
using Steps = ScriptConvolutions::Steps;

thread_local Steps* serving = nullptr;

void convolveOnStack(torch::jit::Stack& stack) {
    TORCH_CHECK(serving != nullptr, "it names an operator of oodscope's own");
    const auto index = static_cast<std::size_t>(torch::jit::pop(stack).toInt());
    const at::Tensor x = torch::jit::pop(stack).toTensor();
    stack.emplace_back(serving->convolve(index, x));
}

/// None unless it is a constant, and the same along both sides.
std::optional<std::int64_t> evenArgument(const Node* node, const std::string& name) {
    const auto value = torch::jit::toIValue(node->namedInput(name));
    if (value && value->isInt()) {
        return value->toInt();
    }
    const std::vector<std::int64_t> sides = value && value->isIntList() ? value->toIntVector() : Shape();
    return !sides.empty() && sides.size() <= 2 && sides.front() == sides.back() ? std::optional(sides.front())
                                                                                : std::nullopt;
}

std::optional<Steps::Entry> entryOf(const Node* node) {
    const bool isTraced = node->kind() == c10::aten::_convolution;
    if ((!isTraced && node->kind() != c10::aten::conv2d) ||
        (isTraced && torch::jit::constant_as<bool>(node->namedInput("transposed")).value_or(true))) {
        return std::nullopt;
    }
    const auto isFloats = [](const std::optional<c10::IValue>& value, std::int64_t dimensions) {
        return value && value->isTensor() && value->toTensor().dim() == dimensions &&
               value->toTensor().scalar_type() == at::kFloat && value->toTensor().layout() == at::kStrided;
    };
    const auto weight = torch::jit::toIValue(node->namedInput("weight"));
    const auto bias = torch::jit::toIValue(node->namedInput("bias"));
    const auto stride = evenArgument(node, "stride");
    const auto padding = evenArgument(node, "padding");
    const auto groups = evenArgument(node, "groups");
    if (!isFloats(weight, 4) || !(isFloats(bias, 1) || (bias && bias->isNone())) || stride.value_or(0) < 1 ||
        groups.value_or(0) < 1 || !padding || evenArgument(node, "dilation") != 1) {
        return std::nullopt;
    }
    const at::Tensor kernel = weight->toTensor().detach();
    const at::Tensor shift =
        bias->isNone() ? at::zeros(kernel.size(0)) : bias->toTensor().detach().contiguous();
    if (kernel.size(2) != kernel.size(3) || (*padding != 0 && *padding != kernel.size(2) / 2) ||
        shift.numel() != kernel.size(0) || kernel.size(0) % *groups != 0) {
        return std::nullopt;
    }
    return Steps::Entry{Convolution{.stride = *stride,
                                    .groups = *groups,
                                    .padding = *padding == 0 ? Padding::None : Padding::Centred},
                        kernel, shift, *padding};
}

} // namespace

ScriptConvolutions::ScriptConvolutions(torch::jit::Graph& graph) : steps_(std::make_shared<Steps>()) {
    static const torch::jit::RegisterOperators registered(
        {torch::jit::Operator("oodscope::convolve(Tensor input, int index) -> Tensor", convolveOnStack,
                              c10::AliasAnalysisKind::FROM_SCHEMA)});
    for (auto next = graph.nodes().begin(); next != graph.nodes().end();) {
        Node* node = *next++;
        if (std::optional<Steps::Entry> entry = entryOf(node)) {
            const torch::jit::WithInsertPoint here(node);
            node->output()->replaceAllUsesWith(graph.insert(c10::Symbol::fromQualString("oodscope::convolve"),
                                                            {node->input(0), std::ssize(steps_->entries)}));
            steps_->entries.push_back(std::move(*entry));
            node->destroy();
        }
    }
}

void ScriptConvolutions::serve(const std::function<void()>& runGraph) const {
    serving = steps_.get();
    const auto leave = c10::make_scope_exit([] { serving = nullptr; });
    runGraph();
}

} // namespace oodscope
