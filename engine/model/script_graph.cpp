#include "model/script_graph.h"

#include <torch/csrc/jit/ir/constants.h>
#include <torch/csrc/jit/passes/dead_code_elimination.h>

#include <algorithm>
#include <unordered_set>

namespace oodscope {
namespace {

using torch::jit::Node;
using torch::jit::Value;

bool isOneOf(const Node* node, std::initializer_list<std::string_view> kinds) {
    return std::ranges::find(kinds, std::string_view(node->kind().toQualString())) != kinds.end();
}

bool isConvolution(const Node* node) {
    return isOneOf(node, {"aten::conv2d", "aten::_convolution", "aten::convolution"});
}

at::Tensor constantTensor(const Value* value) {
    const auto constant = torch::jit::toIValue(value);
    return constant && constant->isTensor() ? constant->toTensor() : at::Tensor();
}

/// Steps back over operators that change no number.
Value* beforeReshaping(Value* value) {
    while (isOneOf(value->node(),
                   {"aten::flatten", "aten::view", "aten::reshape", "aten::squeeze", "aten::contiguous",
                    "aten::clone", "aten::detach", "aten::dropout", "aten::to", "prim::unchecked_cast"})) {
        value = value->node()->input(0);
    }
    return value;
}

/// One of the things that the model returns, traced back towards its last layer.
struct Candidate {
    Value* logits = nullptr;
    Value* features = nullptr;
    std::int64_t width = 0;
    std::string squashing; ///< The operator that was left out, if any.
    std::string label;     ///< Its key or position among the outputs.
};

void findLastLayer(Candidate& candidate) {
    Node* node = beforeReshaping(candidate.logits)->node();
    // Older exports spell a linear layer as a product and then a sum.
    if (isOneOf(node, {"aten::add", "aten::add_"}) && constantTensor(node->input(1)).defined()) {
        node = node->input(0)->node();
    }
    const bool isProduct = isOneOf(node, {"aten::addmm", "aten::matmul", "aten::mm"});
    if (!isProduct && !isOneOf(node, {"aten::linear"}) && !isConvolution(node)) {
        return;
    }
    const std::size_t first = isOneOf(node, {"aten::addmm"}) ? 1 : 0;
    const at::Tensor weight = constantTensor(node->input(first + 1));
    if (weight.defined() && weight.dim() >= 2) {
        candidate.features = node->input(first);
        candidate.width = isProduct ? weight.size(0) : weight.numel() / weight.size(0);
    }
}

Candidate traceBack(Value* output, std::string label) {
    Candidate candidate{.logits = output, .label = std::move(label)};
    Node* last = beforeReshaping(output)->node();
    if (isOneOf(last, {"aten::softmax", "aten::log_softmax", "aten::sigmoid"})) {
        candidate.squashing = last->kind().toUnqualString();
        candidate.logits = last->input(0);
    }
    findLastLayer(candidate);
    return candidate;
}

std::vector<Candidate> candidatesOf(Value* output) {
    Node* node = output->node();
    const bool isDictionary = isOneOf(node, {"prim::DictConstruct"});
    if (!isDictionary && !isOneOf(node, {"prim::TupleConstruct", "prim::ListConstruct"})) {
        return {traceBack(output, "")};
    }
    std::vector<Candidate> candidates;
    const std::size_t step = isDictionary ? 2 : 1;
    for (std::size_t index = step - 1; index < node->inputs().size(); index += step) {
        if (node->input(index)->type()->kind() != c10::TypeKind::TensorType) {
            continue;
        }
        const auto key =
            isDictionary ? torch::jit::constant_as<std::string>(node->input(index - 1)) : std::nullopt;
        candidates.push_back(
            traceBack(node->input(index), key.value_or("number " + std::to_string(index / step + 1))));
    }
    return candidates.empty() ? std::vector{traceBack(output, "")} : candidates;
}

bool feeds(const Value* source, const Value* target) {
    std::vector<const Value*> pending{target};
    std::unordered_set<const Value*> seen;
    while (!pending.empty()) {
        const Value* value = pending.back();
        pending.pop_back();
        if (value == source) {
            return true;
        }
        if (seen.insert(value).second) {
            pending.insert(pending.end(), value->node()->inputs().begin(), value->node()->inputs().end());
        }
    }
    return false;
}

/// One called "logits"; else the first from a linear layer that no other such layer builds on, as on an
/// embedding.
const Candidate& choose(const std::vector<Candidate>& candidates) {
    auto chosen = std::ranges::find(candidates, "logits", &Candidate::label);
    if (chosen == candidates.end()) {
        chosen = std::ranges::find_if(candidates, [&](const Candidate& candidate) {
            return candidate.features != nullptr &&
                   std::ranges::none_of(candidates, [&](const Candidate& other) {
                       return other.features != nullptr && feeds(candidate.logits, other.features);
                   });
        });
    }
    return chosen == candidates.end() ? candidates.front() : *chosen;
}

} // namespace

GraphFindings exposeLogitsAndFeatures(torch::jit::Graph& graph) {
    const std::vector<Candidate> candidates = candidatesOf(graph.outputs().front());
    const Candidate& chosen = choose(candidates);

    GraphFindings findings{.endedInSigmoid = chosen.squashing == "sigmoid"};
    if (candidates.size() > 1) {
        findings.notes.push_back("The model has several outputs. The one taken for the classes is " +
                                 chosen.label + ".");
    }
    if (!chosen.squashing.empty()) {
        findings.notes.push_back("The model ends in " + chosen.squashing +
                                 ". The logits are taken from before it.");
    }
    std::vector<Value*> outputs{chosen.logits};
    if (chosen.features != nullptr) {
        outputs.push_back(chosen.features);
        findings.features = chosen.width;
    }
    graph.eraseOutput(0);
    graph.registerOutput(graph.appendNode(graph.createTuple(outputs))->output());
    torch::jit::EliminateDeadCode(graph.block());
    return findings;
}

std::optional<FirstConvolution> firstConvolution(const torch::jit::Graph& graph) {
    for (const Node* node : graph.nodes()) {
        if (!isConvolution(node)) {
            continue;
        }
        const at::Tensor kernel = constantTensor(node->input(1));
        const auto strides = torch::jit::toIValue(node->input(3));
        if (!kernel.defined() || kernel.dim() != 4 || !strides || !strides->isIntList()) {
            break;
        }
        return FirstConvolution{kernel.size(1), strides->toIntVector().front()};
    }
    return std::nullopt;
}

} // namespace oodscope
