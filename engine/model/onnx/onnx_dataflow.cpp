#include "model/onnx/onnx_dataflow.h"

#include "model/onnx/proto.h"

#include <map>

#include <unordered_map>
#include <utility>

namespace oodscope {
namespace {

using onnx::NodeProto;

bool isSet(const NodeProto& node, std::string_view flag) {
    const onnx::AttributeProto* attribute = attributeOf(node, flag);
    return attribute != nullptr && attribute->i() != 0;
}

std::string inputOf(const NodeProto& node, int index) {
    return index < node.input_size() ? node.input(index) : std::string();
}

Operation operationOf(const NodeProto& node) {
    using enum Operation;
    static const std::map<std::string_view, Operation> operations{{"Flatten", Reshape},
                                                                  {"Reshape", Reshape},
                                                                  {"Squeeze", Reshape},
                                                                  {"Unsqueeze", Reshape},
                                                                  {"Identity", Reshape},
                                                                  {"Dropout", Reshape},
                                                                  {"Softmax", Softmax},
                                                                  {"LogSoftmax", LogSoftmax},
                                                                  {"QLinearSoftmax", Softmax},
                                                                  {"QLinearSigmoid", Sigmoid},
                                                                  {"Sigmoid", Sigmoid},
                                                                  {"Log", Log},
                                                                  {"Gemm", Layer},
                                                                  {"MatMul", Layer},
                                                                  {"Conv", Layer},
                                                                  {"MatMulInteger", Layer},
                                                                  {"ConvInteger", Layer},
                                                                  {"QLinearMatMul", Layer},
                                                                  {"QLinearConv", Layer},
                                                                  {"QGemm", Layer},
                                                                  {"MatMulNBits", Layer},
                                                                  {"Add", Add},
                                                                  {"Sub", Subtract},
                                                                  {"Mul", Multiply},
                                                                  {"Div", Divide}};
    if (const onnx::AttributeProto* type = attributeOf(node, "to");
        type != nullptr && node.op_type() == "Cast") {
        return type->i() == onnx::TensorProto::FLOAT ? Reshape : Other;
    }
    // This is how squeeze(dim) is exported when that dimension's size is not known.
    if (node.op_type() == "If") {
        const auto onlyReshapes = [](const onnx::AttributeProto& branch) {
            return std::ranges::all_of(branch.g().node(), [](const NodeProto& inner) {
                return inner.op_type() == "Constant" || operationOf(inner) == Reshape;
            });
        };
        return std::ranges::all_of(node.attribute(), onlyReshapes) ? Reshape : Other;
    }
    const auto found = operations.find(node.op_type());
    return found == operations.end() ? Other : found->second;
}

/// With the names that its branches use.
void collectInputs(const NodeProto& node, std::vector<std::string>& names) {
    std::ranges::copy_if(node.input(), std::back_inserter(names),
                         [](const std::string& name) { return !name.empty(); });
    for (const onnx::AttributeProto& attribute : node.attribute()) {
        std::vector<std::string> inner;
        for (const NodeProto& innerNode : attribute.g().node()) {
            collectInputs(innerNode, inner);
        }
        for (std::string& name : inner) {
            if (std::ranges::find(names, name) == names.end()) {
                names.push_back(std::move(name));
            }
        }
    }
}

/// A graph's nodes and constants, by the names of their values.
class Index {
public:
    explicit Index(const onnx::GraphProto& graph) : graph_(graph) {
        for (const onnx::TensorProto& tensor : graph.initializer()) {
            tensors_[tensor.name()] = &tensor;
        }
        for (const NodeProto& node : graph.node()) {
            for (const std::string& output : node.output()) {
                makers_[output] = &node;
            }
        }
    }

    /// The standard asks for this order, but converters do not all keep it, and the Runtime does not mind.
    std::vector<const NodeProto*> sourcesFirst() const {
        std::unordered_map<const NodeProto*, std::vector<const NodeProto*>> readers;
        std::unordered_map<const NodeProto*, std::size_t> unmet;
        std::vector<const NodeProto*> order;
        for (const NodeProto& node : graph_.node()) {
            std::vector<std::string> inputs;
            collectInputs(node, inputs);
            for (const std::string& input : inputs) {
                if (const auto maker = makers_.find(input); maker != makers_.end()) {
                    readers[maker->second].push_back(&node);
                    ++unmet[&node];
                }
            }
            if (unmet[&node] == 0) {
                order.push_back(&node);
            }
        }
        for (std::size_t done = 0; done < order.size(); ++done) {
            std::ranges::copy_if(readers[order[done]], std::back_inserter(order),
                                 [&](const NodeProto* reader) { return --unmet[reader] == 0; });
        }
        return order;
    }

    struct Constant {
        const onnx::TensorProto* tensor = nullptr;
        bool isTransposed = false;
    };

    Constant constant(std::string name) const {
        bool isTransposed = false;
        for (int hops = 0; hops < 8 && !tensors_.contains(name) && makers_.contains(name); ++hops) {
            const NodeProto& maker = *makers_.at(name);
            const std::string& kind = maker.op_type();
            if (const onnx::AttributeProto* value = attributeOf(maker, "value");
                value != nullptr && kind == "Constant") {
                return {&value->t(), isTransposed};
            }
            if (kind != "Identity" && kind != "Cast" && kind != "CastLike" && kind != "Transpose") {
                break;
            }
            isTransposed = isTransposed != (kind == "Transpose");
            name = inputOf(maker, 0);
        }
        return {tensors_.contains(name) ? tensors_.at(name) : nullptr, isTransposed};
    }

    std::vector<double> values(const std::string& name) const {
        const onnx::TensorProto* tensor = constant(name).tensor;
        const std::vector<float> floats = tensor == nullptr ? std::vector<float>() : floatsOf(*tensor);
        return {floats.begin(), floats.end()};
    }

    std::optional<LastLayer> weightsOf(const NodeProto& layer) const {
        const auto [tensor, isTransposed] = constant(inputOf(layer, 1));
        const std::vector<double> stored = values(inputOf(layer, 1));
        if (stored.empty() || tensor->dims_size() < 2) {
            return std::nullopt;
        }
        const auto rows = static_cast<std::size_t>(tensor->dims(0));
        const std::size_t columns = stored.size() / rows;
        const bool hasRowForClass = (layer.op_type() == "Conv" || isSet(layer, "transB")) != isTransposed;
        const auto factor = [&](std::string_view name) {
            const onnx::AttributeProto* attribute = attributeOf(layer, name);
            return attribute == nullptr ? 1.0 : attribute->f();
        };
        LastLayer weights{std::vector<double>(stored.size()), values(inputOf(layer, 2))};
        const double alpha = factor("alpha");
        for (std::size_t at = 0; at < stored.size(); ++at) {
            weights.weight[hasRowForClass ? at : at % columns * rows + at / columns] = alpha * stored[at];
        }
        weights.bias.resize(hasRowForClass ? rows : columns,
                            weights.bias.size() == 1 ? weights.bias.front() : 0);
        for (double& bias : weights.bias) {
            bias *= factor("beta");
        }
        return weights;
    }

private:
    const onnx::GraphProto& graph_;
    std::unordered_map<std::string, const onnx::TensorProto*> tensors_;
    std::unordered_map<std::string, const NodeProto*> makers_;
};

using Ids = std::unordered_map<std::string, ValueId>;

FlowStep stepOf(const NodeProto* node, const Ids& ids, const std::shared_ptr<const Index>& index) {
    const std::string& kind = node->op_type();
    FlowStep step{.operation = operationOf(*node)};
    std::vector<std::string> inputs;
    if (kind == "CastLike") {
        step.operation = Operation::Reshape;
        inputs = {inputOf(*node, 0)};
    } else if (kind != "Shape" && kind != "Size") {
        collectInputs(*node, inputs);
    }
    for (const std::string& input : inputs) {
        if (const auto found = ids.find(input); found != ids.end()) {
            step.sources.push_back(found->second);
        }
    }
    const bool sourceIsFirst = ids.contains(inputOf(*node, 0));
    if ((kind == "Gemm" || kind == "MatMul" || kind == "Conv") && sourceIsFirst) {
        step.weights = [index, node] { return index->weightsOf(*node); };
    } else if (isArithmetic(step.operation)) {
        step.takeOperand(sourceIsFirst,
                         [index, node](int input) { return index->values(inputOf(*node, input)); });
    }
    return step;
}

std::optional<FirstConvolution> stemOf(const NodeProto& convolution, const Index& index) {
    const onnx::TensorProto* kernel = index.constant(inputOf(convolution, 1)).tensor;
    const onnx::AttributeProto* strides = attributeOf(convolution, "strides");
    if (kernel == nullptr || kernel->dims_size() != 4) {
        return std::nullopt;
    }
    return FirstConvolution{kernel->dims(1),
                            strides == nullptr || strides->ints().empty() ? 1 : strides->ints(0)};
}

} // namespace

TracedOnnx traceDataflow(const onnx::GraphProto& graph, const std::string& images) {
    const auto index = std::make_shared<const Index>(graph);
    TracedOnnx traced{.values = {images}};
    Ids ids{{images, 0}};
    bool isPastStem = false;
    for (const NodeProto* node : index->sourcesFirst()) {
        const FlowStep step = stepOf(node, ids, index);
        for (const std::string& output : node->output()) {
            if (!step.sources.empty() && !output.empty()) {
                ids[output] = traced.flow.add(step);
                traced.values.push_back(output);
            }
        }
        if (node->op_type() == "Conv" && !std::exchange(isPastStem, true)) {
            traced.stem = stemOf(*node, *index);
        }
    }
    for (int position = 0; position < graph.output_size(); ++position) {
        const onnx::ValueInfoProto& output = graph.output(position);
        if (ids.contains(output.name()) && (!output.has_type() || output.type().has_tensor_type())) {
            traced.flow.outputs.push_back(
                {ids.at(output.name()), output.name(), static_cast<std::size_t>(position)});
        }
    }
    return traced;
}

} // namespace oodscope
