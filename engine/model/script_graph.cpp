#include "model/script_graph.h"

#include <torch/csrc/jit/ir/constants.h>
#include <torch/csrc/jit/passes/dead_code_elimination.h>
#include <torch/csrc/jit/runtime/graph_iterator.h>

#include <algorithm>
#include <array>
#include <set>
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

/// Steps back over operators that change no number.
Value* beforeReshaping(Value* value) {
    while (isOneOf(value->node(),
                   {"aten::flatten", "aten::view", "aten::reshape", "aten::squeeze", "aten::contiguous",
                    "aten::clone", "aten::detach", "aten::dropout", "aten::to", "prim::unchecked_cast"})) {
        value = value->node()->input(0);
    }
    return value;
}

at::Tensor constantTensor(Value* value) {
    const auto constant =
        torch::jit::toIValue(isOneOf(value->node(), {"aten::to"}) ? value->node()->input(0) : value);
    return constant && constant->isTensor() ? constant->toTensor() : at::Tensor();
}

bool isSquashing(const Node* node) {
    return isOneOf(node, {"aten::softmax", "aten::log_softmax", "aten::sigmoid"});
}

bool isLayer(const Node* node) {
    return isConvolution(node) || isOneOf(node, {"aten::linear", "aten::addmm", "aten::matmul", "aten::mm"});
}

/// The one tensor that a node computes from, constants aside. Null when there are several.
Value* soleSource(Node* node) {
    std::unordered_set<Value*> sources;
    for (Value* input : node->inputs()) {
        if (input->type()->kind() == c10::TypeKind::TensorType && !constantTensor(input).defined()) {
            sources.insert(input);
        }
    }
    return sources.size() == 1 ? *sources.begin() : nullptr;
}

/// One of the things that the model returns, traced back towards its last layer.
struct Candidate {
    Value* logits = nullptr;
    Value* features = nullptr;
    std::int64_t width = 0;
    at::Tensor weight;
    at::Tensor bias;
    std::string squashing; ///< The operator that was left out, if any.
    std::string label;     ///< Its key or position among the outputs.
};

/// Applies `step`, an addition, product or quotient with a constant, to the candidate's weight and bias.
void multiplyIn(Node* step, Candidate& candidate) {
    const auto scalar = torch::jit::toIValue(step->input(1));
    const at::Tensor given = scalar && scalar->isScalar() ? candidate.bias.new_full({1}, scalar->toScalar())
                                                          : constantTensor(step->input(1));
    if (!given.defined() || (given.numel() != 1 && given.numel() != candidate.bias.numel())) {
        candidate.weight.reset();
        return;
    }
    const at::Tensor operand = given.to(candidate.bias.options()).flatten();
    if (isOneOf(step, {"aten::add", "aten::add_"})) {
        candidate.bias = candidate.bias.add(operand);
    } else {
        const at::Tensor factor = isOneOf(step, {"aten::mul", "aten::mul_"}) ? operand : operand.reciprocal();
        candidate.weight = candidate.weight.mul(factor.unsqueeze(1));
        candidate.bias = candidate.bias.mul(factor);
    }
}

void findLastLayer(Candidate& candidate) {
    std::vector<Node*> laterSteps;
    Node* node = beforeReshaping(candidate.logits)->node();
    // A layer stays linear under a temperature, and older exports add its bias in a step of its own.
    while (isOneOf(node, {"aten::add", "aten::add_", "aten::mul", "aten::mul_", "aten::div", "aten::div_"}) &&
           soleSource(node) == node->input(0) && node->input(0) != node->input(1)) {
        laterSteps.insert(laterSteps.begin(), node);
        node = beforeReshaping(node->input(0))->node();
    }
    if (!isLayer(node)) {
        return;
    }
    const std::size_t first = isOneOf(node, {"aten::addmm"}) ? 1 : 0;
    const at::Tensor weight = constantTensor(node->input(first + 1));
    if (weight.defined() && weight.dim() >= 2) {
        const bool isTransposed = isOneOf(node, {"aten::addmm", "aten::matmul", "aten::mm"});
        candidate.features = node->input(first);
        candidate.weight = (isTransposed ? weight.flatten(1).t() : weight.flatten(1)).to(at::kDouble);
        candidate.width = candidate.weight.size(1);
        const at::Tensor bias =
            node->inputs().size() > 2 ? constantTensor(node->input(first == 1 ? 0 : 2)) : at::Tensor();
        const std::int64_t classes = candidate.weight.size(0);
        candidate.bias = bias.defined() && bias.numel() == classes ? bias.flatten().to(at::kDouble)
                                                                   : candidate.weight.new_zeros({classes});
        for (Node* step : laterSteps) {
            if (candidate.weight.defined()) {
                multiplyIn(step, candidate);
            }
        }
    }
}

Candidate traceBack(Value* output, std::string label) {
    Candidate candidate{.logits = output, .label = std::move(label)};
    if (Node* last = beforeReshaping(output)->node(); isSquashing(last)) {
        candidate.squashing = last->kind().toUnqualString();
        candidate.logits = last->input(0);
    }
    findLastLayer(candidate);
    return candidate;
}

/// Whether the value is a softmax or sigmoid that has been clamped, scaled, sliced or the like.
bool hidesSquashing(Value* value) {
    while (value != nullptr && !isLayer(value->node())) {
        if (isSquashing(value->node())) {
            return true;
        }
        value = soleSource(value->node());
    }
    return false;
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

/// Whether `target` is computed from `source` by way of a layer with weights, as logits are from an
/// embedding.
bool buildsOn(const Value* target, const Value* source) {
    using Visit = std::pair<const Value*, bool>;
    std::vector<Visit> pending{{target, false}};
    std::set<Visit> seen;
    while (!pending.empty()) {
        const auto [value, pastLayer] = pending.back();
        pending.pop_back();
        if (value == source && pastLayer) {
            return true;
        }
        if (seen.emplace(value, pastLayer).second) {
            for (const Value* input : value->node()->inputs()) {
                pending.emplace_back(input, pastLayer || isLayer(value->node()));
            }
        }
    }
    return false;
}

/// One called "logits"; else the first on which no other builds, and for choice one from a linear layer.
const Candidate& choose(const std::vector<Candidate>& candidates) {
    return *std::ranges::max_element(candidates, {}, [&](const Candidate& candidate) {
        const bool isFinal = std::ranges::none_of(candidates, [&](const Candidate& other) {
            return buildsOn(other.logits, beforeReshaping(candidate.logits));
        });
        return std::array{candidate.label == "logits", isFinal, candidate.features != nullptr};
    });
}

} // namespace

GraphFindings exposeLogitsAndFeatures(torch::jit::Graph& graph) {
    const std::vector<Candidate> candidates = candidatesOf(graph.outputs().front());
    const Candidate& chosen = choose(candidates);

    GraphFindings findings{.endedInSigmoid = chosen.squashing == "sigmoid",
                           .hidesSquashing = hidesSquashing(chosen.logits)};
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
        findings.weight = chosen.weight;
        findings.bias = chosen.bias;
    }
    graph.eraseOutput(0);
    graph.registerOutput(graph.appendNode(graph.createTuple(outputs))->output());
    torch::jit::EliminateDeadCode(graph.block());
    return findings;
}

void forbidTf32(torch::jit::Graph& graph) {
    const torch::jit::WithInsertPoint atStart(graph.nodes().front());
    Value* forbidden = graph.insertConstant(false);
    std::shared_ptr<torch::jit::Graph> whole = graph.shared_from_this();
    torch::jit::DepthFirstGraphNodeIterator nodes(whole);
    while (Node* node = nodes.next()) {
        const c10::FunctionSchema* schema = node->maybeSchema();
        if (const auto index =
                schema != nullptr ? schema->argumentIndexWithName("allow_tf32") : std::nullopt) {
            node->replaceInput(*index, forbidden);
        }
    }
}

std::optional<FirstConvolution> firstConvolution(torch::jit::Graph& graph) {
    for (Node* node : graph.nodes()) {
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
