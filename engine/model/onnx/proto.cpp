#include "model/onnx/proto.h"

#include "formats/file_fault.h"

#include <c10/util/BFloat16.h>
#include <c10/util/Half.h>
#include <onnx/inliner/inliner.h>

#include <bit>
#include <map>

namespace oodscope {
namespace {

using onnx::TensorProto;
using Nodes = google::protobuf::RepeatedPtrField<onnx::NodeProto>;

/// A function that calls itself, or many that call each other twice, would never be inlined.
class Expansion {
public:
    explicit Expansion(const onnx::ModelProto& model) {
        for (const onnx::FunctionProto& function : model.functions()) {
            bodies_.emplace(std::pair(function.domain(), function.name()), &function.node());
        }
    }

    void count(const Nodes& nodes, int depth = 0) {
        nodes_ += nodes.size();
        if (depth > 64 || nodes_ > 1'000'000) {
            throw beyondLimit("its graph has more than a million operators, or nests more than 64 deep");
        }
        for (const onnx::NodeProto& node : nodes) {
            for (auto [body, end] = bodies_.equal_range({node.domain(), node.op_type()}); body != end;
                 ++body) {
                count(*body->second, depth + 1);
            }
            for (const onnx::AttributeProto& attribute : node.attribute()) {
                count(attribute.g().node(), depth + 1);
            }
        }
    }

private:
    std::multimap<std::pair<std::string, std::string>, const Nodes*> bodies_;
    std::int64_t nodes_ = 0;
};

/// `listed` is where the tensor keeps its values when they are not raw bytes.
template <typename Stored, typename Listed>
std::vector<float> decode(const TensorProto& tensor, const Listed& listed) {
    const std::string& raw = tensor.raw_data();
    const std::size_t count = elementsOf(tensor);
    if (tensor.has_raw_data() ? raw.size() != count * sizeof(Stored)
                              : static_cast<std::size_t>(listed.size()) != count) {
        throw damaged("the tensor " + inQuotes(tensor.name()) + " does not have the size of its shape");
    }
    std::vector<float> values(count);
    for (std::size_t index = 0; index < count; ++index) {
        Stored value{};
        if (tensor.has_raw_data()) {
            std::copy_n(raw.data() + index * sizeof(Stored), sizeof(Stored), reinterpret_cast<char*>(&value));
        } else if constexpr (sizeof(Stored) == 2) {
            value = std::bit_cast<Stored>(static_cast<std::uint16_t>(listed[static_cast<int>(index)]));
        } else {
            value = listed[static_cast<int>(index)];
        }
        values[index] = static_cast<float>(value);
    }
    return values;
}

} // namespace

onnx::ModelProto parseOnnx(std::span<const std::byte> bytes) {
    onnx::ModelProto model;
    if (!model.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) || !model.has_graph() ||
        model.opset_import().empty()) {
        throw FileFault(
            "is an ONNX model that is damaged or ends early, as a cut-off download does. Download "
            "or export it again.");
    }
    Expansion(model).count(model.graph().node());
    if (!model.functions().empty()) {
        onnx::inliner::InlineLocalFunctions(model, /*convert_version=*/true);
    }
    // What is left is never called, or else is refused as an unknown operator.
    model.clear_functions();
    model.clear_training_info();
    return model;
}

void forEachGraph(onnx::GraphProto& graph, const std::function<void(onnx::GraphProto&)>& visit) {
    visit(graph);
    for (onnx::NodeProto& node : *graph.mutable_node()) {
        for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
            if (attribute.has_g()) {
                forEachGraph(*attribute.mutable_g(), visit);
            }
            for (onnx::GraphProto& inner : *attribute.mutable_graphs()) {
                forEachGraph(inner, visit);
            }
        }
    }
}

void forEachTensor(onnx::GraphProto& graph, const std::function<void(TensorProto&)>& visit) {
    const auto visitSparse = [&](onnx::SparseTensorProto& sparse) {
        visit(*sparse.mutable_values());
        visit(*sparse.mutable_indices());
    };
    forEachGraph(graph, [&](onnx::GraphProto& inner) {
        std::ranges::for_each(*inner.mutable_initializer(), std::cref(visit));
        std::ranges::for_each(*inner.mutable_sparse_initializer(), visitSparse);
        for (onnx::NodeProto& node : *inner.mutable_node()) {
            for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
                if (attribute.has_t()) {
                    visit(*attribute.mutable_t());
                }
                if (attribute.has_sparse_tensor()) {
                    visitSparse(*attribute.mutable_sparse_tensor());
                }
                std::ranges::for_each(*attribute.mutable_tensors(), std::cref(visit));
                std::ranges::for_each(*attribute.mutable_sparse_tensors(), visitSparse);
            }
        }
    });
}

const onnx::AttributeProto* attributeOf(const onnx::NodeProto& node, std::string_view name) {
    const auto found = std::ranges::find(node.attribute(), name, &onnx::AttributeProto::name);
    return found == node.attribute().end() ? nullptr : &*found;
}

void convertToFloat(onnx::GraphProto& graph, TensorProto::DataType type) {
    forEachTensor(graph, [type](TensorProto& tensor) {
        if (tensor.data_type() == type) {
            const std::vector<float> values = floatsOf(tensor);
            tensor.clear_int32_data();
            tensor.clear_double_data();
            tensor.set_data_type(TensorProto::FLOAT);
            tensor.set_raw_data(
                std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)));
        }
    });
    forEachGraph(graph, [type](onnx::GraphProto& inner) {
        for (auto* values : {inner.mutable_input(), inner.mutable_output(), inner.mutable_value_info()}) {
            for (onnx::ValueInfoProto& value : *values) {
                if (value.type().tensor_type().elem_type() == type) {
                    value.mutable_type()->mutable_tensor_type()->set_elem_type(TensorProto::FLOAT);
                }
            }
        }
        for (onnx::NodeProto& node : *inner.mutable_node()) {
            for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
                const std::string& name = attribute.name();
                if ((name == "to" || name == "dtype" || name == "output_dtype") && attribute.i() == type) {
                    attribute.set_i(TensorProto::FLOAT);
                }
            }
        }
    });
}

std::vector<float> floatsOf(const TensorProto& tensor) {
    switch (tensor.data_type()) {
    case TensorProto::FLOAT:
        return decode<float>(tensor, tensor.float_data());
    case TensorProto::DOUBLE:
        return decode<double>(tensor, tensor.double_data());
    case TensorProto::FLOAT16:
        return decode<c10::Half>(tensor, tensor.int32_data());
    case TensorProto::BFLOAT16:
        return decode<c10::BFloat16>(tensor, tensor.int32_data());
    default:
        return {};
    }
}

std::size_t elementsOf(const TensorProto& tensor) {
    std::int64_t count = 1;
    for (const std::int64_t size : tensor.dims()) {
        if (size < 0 || __builtin_mul_overflow(count, size, &count) || count > std::int64_t{1} << 40) {
            throw damaged("the tensor " + inQuotes(tensor.name()) + " has an impossible shape");
        }
    }
    return static_cast<std::size_t>(count);
}

} // namespace oodscope
