#include "model/onnx/pixel_mask.h"

#include <algorithm>

namespace oodscope {
namespace {

onnx::AttributeProto& addAttribute(onnx::NodeProto& node, const char* name,
                                   onnx::AttributeProto::AttributeType type) {
    onnx::AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(name);
    attribute.set_type(type);
    return attribute;
}

} // namespace

void fillPixelMask(onnx::GraphProto& graph) {
    auto& inputs = *graph.mutable_input();
    const auto called = [&](std::string_view name) {
        return std::find_if(inputs.begin(), inputs.end(),
                            [&](const onnx::ValueInfoProto& input) { return input.name() == name; });
    };
    const auto mask = called("pixel_mask");
    if (mask == inputs.end() || called("pixel_values") == inputs.end()) {
        return;
    }
    const onnx::TypeProto::Tensor type = mask->type().tensor_type();
    inputs.erase(mask);

    const int ownNodes = graph.node_size();
    const auto add = [&](const char* operation, const std::vector<std::string>& sources) -> onnx::NodeProto& {
        onnx::NodeProto& node = *graph.add_node();
        node.set_op_type(operation);
        node.mutable_input()->Add(sources.begin(), sources.end());
        node.add_output("oodscope/mask/" + std::to_string(graph.node_size()));
        return node;
    };
    const auto holding = [](onnx::NodeProto& node, std::int64_t number) {
        onnx::TensorProto& tensor = *addAttribute(node, "value", onnx::AttributeProto::TENSOR).mutable_t();
        tensor.set_data_type(onnx::TensorProto::INT64);
        tensor.add_dims(1);
        tensor.add_int64_data(number);
        return node.output(0);
    };
    const std::string shape = add("Shape", {"pixel_values"}).output(0);
    std::vector<std::string> lengths;
    for (const int axis : {0, 1, 2}) {
        constexpr std::int64_t longest = 4096;
        const std::int64_t fixed = axis < type.shape().dim_size() ? type.shape().dim(axis).dim_value() : 0;
        lengths.push_back(
            fixed > 0
                ? holding(add("Constant", {}), std::min(fixed, longest))
                : add("Gather", {shape, holding(add("Constant", {}), axis == 0 ? 0 : axis + 1)}).output(0));
    }
    onnx::NodeProto& joined = add("Concat", lengths);
    addAttribute(joined, "axis", onnx::AttributeProto::INT).set_i(0);
    onnx::NodeProto& cast = add("Cast", {holding(add("ConstantOfShape", {joined.output(0)}), 1)});
    addAttribute(cast, "to", onnx::AttributeProto::INT).set_i(type.elem_type());
    cast.set_output(0, "pixel_mask");
    auto& nodes = *graph.mutable_node();
    std::rotate(nodes.pointer_begin(), nodes.pointer_begin() + ownNodes, nodes.pointer_end());
}

} // namespace oodscope
