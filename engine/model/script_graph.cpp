#include "model/script_graph.h"

#include <torch/csrc/jit/ir/constants.h>
#include <torch/csrc/jit/runtime/graph_iterator.h>

#include <algorithm>
#include <map>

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

Operation operationOf(const Node* node) {
    using enum Operation;
    static const std::map<std::string_view, Operation> operations{{"aten::flatten", Reshape},
                                                                  {"aten::view", Reshape},
                                                                  {"aten::reshape", Reshape},
                                                                  {"aten::squeeze", Reshape},
                                                                  {"aten::unsqueeze", Reshape},
                                                                  {"aten::contiguous", Reshape},
                                                                  {"aten::clone", Reshape},
                                                                  {"aten::detach", Reshape},
                                                                  {"aten::dropout", Reshape},
                                                                  {"aten::to", Reshape},
                                                                  {"prim::unchecked_cast", Reshape},
                                                                  {"aten::softmax", Softmax},
                                                                  {"aten::log_softmax", LogSoftmax},
                                                                  {"aten::sigmoid", Sigmoid},
                                                                  {"aten::log", Log},
                                                                  {"aten::linear", Layer},
                                                                  {"aten::addmm", Layer},
                                                                  {"aten::matmul", Layer},
                                                                  {"aten::mm", Layer},
                                                                  {"aten::add", Add},
                                                                  {"aten::add_", Add},
                                                                  {"aten::sub", Subtract},
                                                                  {"aten::sub_", Subtract},
                                                                  {"aten::mul", Multiply},
                                                                  {"aten::mul_", Multiply},
                                                                  {"aten::div", Divide},
                                                                  {"aten::div_", Divide}};
    const auto found = operations.find(node->kind().toQualString());
    return found != operations.end() ? found->second : isConvolution(node) ? Layer : Other;
}

at::Tensor constantTensor(Value* value) {
    const auto constant =
        torch::jit::toIValue(isOneOf(value->node(), {"aten::to"}) ? value->node()->input(0) : value);
    return constant && constant->isTensor() ? constant->toTensor() : at::Tensor();
}

std::vector<double> valuesOf(const at::Tensor& tensor) {
    if (!tensor.defined()) {
        return {};
    }
    const at::Tensor dense = tensor.to(at::kCPU, at::kDouble).contiguous();
    return {dense.const_data_ptr<double>(), dense.const_data_ptr<double>() + dense.numel()};
}

std::vector<double> constantValues(Value* value) {
    const auto constant = torch::jit::toIValue(value);
    return constant && constant->isScalar() ? std::vector{constant->toScalar().toDouble()}
                                            : valuesOf(constantTensor(value));
}

std::size_t dataInputOf(const Node* layer) {
    return isOneOf(layer, {"aten::addmm"}) ? 1 : 0;
}

std::optional<LastLayer> weightsOf(Node* layer) {
    const std::size_t data = dataInputOf(layer);
    const at::Tensor stored = constantTensor(layer->input(data + 1));
    if (!stored.defined() || stored.dim() < 2) {
        return std::nullopt;
    }
    const bool isTransposed = isOneOf(layer, {"aten::addmm", "aten::matmul", "aten::mm"});
    const at::Tensor weight = isTransposed ? stored.flatten(1).t() : stored.flatten(1);
    LastLayer weights{.weight = valuesOf(weight)};
    if (layer->inputs().size() > 2) {
        weights.bias = constantValues(layer->input(data == 1 ? 0 : 2));
    }
    weights.bias.resize(static_cast<std::size_t>(weight.size(0)));
    return weights;
}

/// As against sizes and flags.
bool holdsTensors(const c10::TypePtr& type) {
    return type->kind() == c10::TypeKind::TensorType ||
           std::ranges::any_of(type->containedTypes(), holdsTensors);
}

class Tracer {
public:
    explicit Tracer(torch::jit::Graph& graph) {
        record(graph.inputs()[1], 0);
        for (Node* node : graph.nodes()) {
            const FlowStep step = stepOf(node);
            for (Value* output : node->outputs()) {
                if (!step.sources.empty() && holdsTensors(output->type())) {
                    record(output, traced_.flow.add(step));
                }
            }
        }
        listOutputs(graph.outputs().front());
    }

    TracedScript take() { return std::move(traced_); }

private:
    void record(Value* value, ValueId id) {
        ids_[value] = id;
        traced_.values.push_back(value);
    }

    void collectSources(const Node* node, std::vector<ValueId>& sources) const {
        for (const Value* input : node->inputs()) {
            if (const auto found = ids_.find(input); found != ids_.end()) {
                sources.push_back(found->second);
            }
        }
        for (const torch::jit::Block* block : node->blocks()) {
            for (const Node* inner : block->nodes()) {
                collectSources(inner, sources);
            }
            collectSources(block->return_node(), sources);
        }
    }

    FlowStep stepOf(Node* node) const {
        FlowStep step{.operation = operationOf(node)};
        collectSources(node, step.sources);
        if (step.operation == Operation::Layer && ids_.contains(node->input(dataInputOf(node)))) {
            step.weights = [node] { return weightsOf(node); };
        } else if (isArithmetic(step.operation)) {
            step.takeOperand(ids_.contains(node->input(0)),
                             [node](int input) { return constantValues(node->input(input)); });
        }
        return step;
    }

    void listOutputs(Value* returned) {
        const auto list = [&](const Value* value, std::string name, std::size_t position) {
            if (ids_.contains(value) && value->type()->kind() == c10::TypeKind::TensorType) {
                traced_.flow.outputs.push_back({ids_.at(value), std::move(name), position});
            }
        };
        Node* node = returned->node();
        if (isOneOf(node, {"prim::DictConstruct"})) {
            for (std::size_t key = 0; key < node->inputs().size(); key += 2) {
                const auto name = torch::jit::toIValue(node->input(key));
                list(node->input(key + 1), name && name->isString() ? name->toStringRef() : "", key / 2);
            }
        } else if (isOneOf(node, {"prim::TupleConstruct", "prim::ListConstruct"})) {
            const auto tuple = returned->type()->cast<c10::TupleType>();
            const auto fields = tuple ? tuple->schema() : nullptr;
            for (std::size_t index = 0; index < node->inputs().size(); ++index) {
                list(node->input(index), fields ? fields->arguments().at(index).name() : "", index);
            }
        } else {
            list(returned, "", 0);
        }
    }

    TracedScript traced_;
    std::unordered_map<const Value*, ValueId> ids_;
};

} // namespace

TracedScript traceDataflow(torch::jit::Graph& graph) {
    return Tracer(graph).take();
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

bool samplesMaps(torch::jit::Graph& graph) {
    return std::any_of(graph.nodes().begin(), graph.nodes().end(),
                       [](const Node* node) { return node->kind() == c10::aten::grid_sampler; });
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
