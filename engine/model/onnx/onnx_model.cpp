#include "model/onnx/onnx_model.h"

#include "core/error.h"
#include "formats/file_fault.h"
#include "model/exported/classifier.h"
#include "model/onnx/external_data.h"
#include "model/onnx/onnx_dataflow.h"
#include "model/onnx/pixel_mask.h"
#include "model/onnx/proto.h"
#include "model/onnx/runtime.h"

#include <set>

namespace oodscope {
namespace {

using onnx::TensorProto;

/// Old exports list their weights among the inputs too.
const onnx::ValueInfoProto& imagesOf(const onnx::GraphProto& graph) {
    std::set<std::string_view> weights;
    for (const TensorProto& tensor : graph.initializer()) {
        weights.insert(tensor.name());
    }
    std::vector<const onnx::ValueInfoProto*> inputs;
    for (const onnx::ValueInfoProto& input : graph.input()) {
        if (!weights.contains(input.name())) {
            inputs.push_back(&input);
        }
    }
    if (inputs.size() != 1) {
        throw InputError(
            "is an ONNX model that takes " + std::to_string(inputs.size()) +
            " inputs. Export a classifier, with its weights, that takes a batch of images alone.");
    }
    return *inputs.front();
}

DeclaredInput declaredBy(const onnx::TypeProto::Tensor& type) {
    DeclaredInput input{.takesBytes = type.elem_type() == TensorProto::UINT8};
    std::vector<std::int64_t> sizes(type.has_shape() ? 0 : 4);
    std::string shape;
    for (const onnx::TensorShapeProto::Dimension& dimension : type.shape().dim()) {
        sizes.push_back(std::max<std::int64_t>(dimension.dim_value(), 0));
        shape += (shape.empty() ? "" : " × ") + (sizes.back() > 0 ? std::to_string(sizes.back()) : "any");
    }
    const auto canBeChannels = [](std::int64_t size) { return size == 0 || size == 1 || size == 3; };
    if ((type.elem_type() != TensorProto::FLOAT && !input.takesBytes) || sizes.size() != 4 ||
        (!canBeChannels(sizes[1]) && !canBeChannels(sizes[3]))) {
        throw InputError(
            "is an ONNX model whose input (" + TensorProto::DataType_Name(type.elem_type()) + " " + shape +
            ") is not a batch of images with one or three channels. Choose an image classifier.");
    }
    if (sizes[1] > 0 || sizes[3] > 0) {
        input.channelsLast = sizes[1] > 0 ? !canBeChannels(sizes[1]) : canBeChannels(sizes[3]);
    }
    if (input.channelsLast.value_or(false)) {
        std::rotate(sizes.begin() + 1, sizes.begin() + 3, sizes.end());
    }
    constexpr std::int64_t largestBatch = 1024;
    constexpr std::int64_t mostPixels = std::int64_t{1} << 26;
    if (sizes[0] > largestBatch || std::max(sizes[2], sizes[3]) > Preprocessing::largestSide ||
        sizes[0] * sizes[2] * sizes[3] > mostPixels) {
        throw beyondLimit("its input is fixed at " + shape);
    }
    input.images = sizes[0];
    input.channels = sizes[1];
    input.height = static_cast<int>(sizes[2]);
    input.width = static_cast<int>(sizes[3]);
    return input;
}

/// A trial shows this only where the batch has room for other images.
bool normalisesByBatch(const onnx::NodeProto& node) {
    const onnx::AttributeProto* training = attributeOf(node, "training_mode");
    return node.op_type() == "BatchNormalization" && node.input_size() > 0 &&
           (training != nullptr ? training->i() != 0 : node.output_size() > 1);
}

class OnnxGraph final : public ExportedGraph {
public:
    OnnxGraph(onnx::ModelProto model, std::stop_token stop)
        : model_(std::move(model)), stop_(std::move(stop)) {
        onnx::GraphProto& graph = *model_.mutable_graph();
        fillPixelMask(graph);
        // A CPU gains nothing from fp16, and the Runtime has no convolution in bf16 or fp64.
        convertToFloat(graph, TensorProto::FLOAT16);
        convertToFloat(graph, TensorProto::BFLOAT16);
        if (imagesOf(graph).type().tensor_type().elem_type() == TensorProto::DOUBLE) {
            convertToFloat(graph, TensorProto::DOUBLE);
        }
        const onnx::ValueInfoProto images = imagesOf(graph);
        // Until version 4 they had to be listed. Since then, it keeps them from being folded.
        if (model_.ir_version() >= 4) {
            graph.clear_input();
            *graph.add_input() = images;
        }
        facts_.format = "an ONNX model";
        facts_.architecture =
            model_.producer_name().empty() ? "graph" : "graph from " + model_.producer_name();
        facts_.input = declaredBy(images.type().tensor_type());
        for (const TensorProto& tensor : graph.initializer()) {
            facts_.parameters += tensor.data_type() == TensorProto::INT64 ? 0 : elementsOf(tensor);
        }
        TracedOnnx traced = traceDataflow(graph, images.name());
        facts_.flow = std::move(traced.flow);
        facts_.stem = traced.stem;
        values_ = std::move(traced.values);
        for (const onnx::NodeProto& node : graph.node()) {
            facts_.samplesMaps |= node.op_type() == "GridSample";
            // BiT standardises its weights with such a norm, which no image enters.
            if (normalisesByBatch(node) && std::ranges::count(values_, node.input(0)) > 0) {
                refuseTrainingMode();
            }
            // These take their scale from the whole batch, so an image must have it to itself.
            if (node.op_type().starts_with("DynamicQuantize") && facts_.input.images == 0) {
                facts_.input.images = 1;
            }
        }
        ownNodes_ = graph.node_size();
    }

    const GraphFacts& facts() const override { return facts_; }

    Forward expose(const std::vector<ValueId>& values) override {
        onnx::GraphProto& graph = *model_.mutable_graph();
        RuntimeRequest request{.input = values_.front(), .takesBytes = facts_.input.takesBytes};
        graph.mutable_node()->DeleteSubrange(ownNodes_, graph.node_size() - ownNodes_);
        forEachGraph(graph, [&](const onnx::GraphProto& inner) {
            request.hasPooling |= std::ranges::any_of(inner.node(), [](const onnx::NodeProto& node) {
                return node.op_type() == "MaxPool" || node.op_type() == "AveragePool";
            });
        });
        graph.clear_output();
        for (const ValueId value : values) {
            request.outputs.push_back("oodscope/output/" + std::to_string(request.outputs.size()));
            onnx::NodeProto& copy = *graph.add_node();
            copy.set_op_type("Identity");
            copy.add_input(values_[value]);
            copy.add_output(request.outputs.back());
            graph.add_output()->set_name(request.outputs.back());
        }

        std::vector<TensorProto*> lenders;
        std::vector<LentTensor> lent;
        for (TensorProto& tensor : *graph.mutable_initializer()) {
            constexpr std::size_t large = 256;
            if (tensor.data_type() == TensorProto::FLOAT && tensor.raw_data().size() >= large) {
                lenders.push_back(&tensor);
                lent.push_back(borrow(tensor));
            }
        }
        request.tensors = lent;
        if (model_.ByteSizeLong() > std::numeric_limits<int>::max() ||
            !model_.SerializeToString(&request.model)) {
            throw beyondLimit("it has more than 2 GiB besides its floating-point weights");
        }
        Forward forward = startRuntime(request, stop_);
        for (std::size_t index = 0; index < lent.size(); ++index) {
            lenders[index]->set_raw_data(std::move(lent[index].bytes));
            lenders[index]->clear_external_data();
            lenders[index]->clear_data_location();
        }
        return forward;
    }

private:
    static LentTensor borrow(TensorProto& tensor) {
        LentTensor lent{tensor.name(),
                        {tensor.dims().begin(), tensor.dims().end()},
                        std::move(*tensor.mutable_raw_data())};
        tensor.clear_raw_data();
        tensor.clear_external_data();
        tensor.set_data_location(TensorProto::EXTERNAL);
        onnx::StringStringEntryProto& place = *tensor.add_external_data();
        place.set_key("location");
        place.set_value("lent");
        return lent;
    }

    onnx::ModelProto model_;
    std::stop_token stop_;
    GraphFacts facts_;
    std::vector<std::string> values_;
    int ownNodes_ = 0;
};

} // namespace

OnnxModel openOnnxModel(std::span<const std::byte> bytes, const std::filesystem::path& file,
                        const std::stop_token& stop) {
    onnx::ModelProto model = parseOnnx(bytes);
    std::vector<Digest> externalData = readExternalData(*model.mutable_graph(), file, stop);
    return {std::make_unique<OnnxGraph>(std::move(model), stop), std::move(externalData)};
}

std::vector<std::filesystem::path> externalFilesOf(std::span<const std::byte> bytes) {
    return externalFilesOf(*parseOnnx(bytes).mutable_graph());
}

} // namespace oodscope
