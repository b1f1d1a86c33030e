#pragma once

#include <onnx/onnx_pb.h>

#include <functional>
#include <span>

// Reading ONNX's messages, and bringing them into the one form that the rest relies on. Throws FileFault.
namespace oodscope {

/// With its functions inlined.
onnx::ModelProto parseOnnx(std::span<const std::byte> bytes);

/// Those in branches and loops too.
void forEachGraph(onnx::GraphProto& graph, const std::function<void(onnx::GraphProto&)>& visit);
/// Initialisers and attributes alike, in every graph.
void forEachTensor(onnx::GraphProto& graph, const std::function<void(onnx::TensorProto&)>& visit);

/// Null when the node has none of that name.
const onnx::AttributeProto* attributeOf(const onnx::NodeProto& node, std::string_view name);

/// Turns every tensor, cast and declaration of one floating-point type into fp32.
void convertToFloat(onnx::GraphProto& graph, onnx::TensorProto::DataType type);

/// Empty unless it holds floating-point numbers.
std::vector<float> floatsOf(const onnx::TensorProto& tensor);

/// Its dimensions' product.
std::size_t elementsOf(const onnx::TensorProto& tensor);

} // namespace oodscope
