#include "model/onnx/runtime.h"

#include "core/error.h"

#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>
#include <onnxruntime/core/session/onnxruntime_cxx_api.h>

namespace oodscope {
namespace {

/// Without the place in the Runtime's source that some messages begin with.
std::string gistOf(const Ort::Exception& error) {
    std::string text = error.what();
    if (const std::size_t source = text.rfind("onnxruntime/core/"); source != std::string::npos) {
        const std::string line = text.substr(source, text.find('\n', source) - source);
        const std::size_t function = line.find('(');
        std::size_t end = line.find(' ');
        int depth = 0;
        for (std::size_t at = function; at < line.size() && (at == function || depth > 0); end = ++at) {
            depth += line[at] == '(' ? 1 : line[at] == ')' ? -1 : 0;
        }
        text.erase(0,
                   std::min(text.find_first_not_of(' ', source + std::min(end, line.size())), text.size()));
    }
    std::ranges::replace(text, '\n', ' ');
    constexpr std::size_t longest = 300;
    return text.substr(0, std::min(longest, text.find_last_not_of(" .") + 1));
}

const Ort::Env& environment() {
    // Never destroyed, since a session may outlive the statics.
    static const Ort::Env* const shared = [] {
        auto* made = new Ort::Env(ORT_LOGGING_LEVEL_FATAL, "oodscope");
        made->DisableTelemetryEvents();
        return made;
    }();
    return *shared;
}

Ort::MemoryInfo hostMemory() {
    return Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
}

std::shared_ptr<Ort::Session> openSession(const RuntimeRequest& request, const std::stop_token& stop) {
    const Ort::Env& shared = environment();
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1).SetInterOpNumThreads(1).SetLogSeverityLevel(ORT_LOGGING_LEVEL_FATAL);
    options.AddConfigEntry("session.load_model_format", "ONNX");
    // Version 1.24 folds a padding of zeros into a max-pool's own, which is of minus infinity. BiT shows it.
    if (request.hasPooling) {
        options.AddConfigEntry("optimization.disable_specified_optimizers", "Pad_Fusion");
    }
    std::vector<std::string> names;
    std::vector<Ort::Value> values;
    for (LentTensor& tensor : request.tensors) {
        names.push_back(tensor.name);
        values.push_back(Ort::Value::CreateTensor(hostMemory(), tensor.bytes.data(), tensor.bytes.size(),
                                                  tensor.shape.data(), tensor.shape.size(),
                                                  ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT));
    }
    // The session copies them.
    if (!names.empty()) {
        options.AddExternalInitializers(names, values);
    }
    const std::stop_callback cancel(stop, [&] {
        // The C call, because a stop callback may not throw.
        const Ort::Status ignored(Ort::GetApi().SessionOptionsSetLoadCancellationFlag(options, true));
    });
    try {
        return std::make_shared<Ort::Session>(shared, request.model.data(), request.model.size(), options);
    } catch (const Ort::Exception& error) {
        throwIfStopped(stop);
        throw InputError("is an ONNX model that ONNX Runtime " + Ort::GetVersionString() + " cannot load (" +
                         gistOf(error) + "). Export it again, with standard operators only.");
    }
}

at::Tensor copyOf(Ort::Value& value) {
    if (!value.IsTensor()) {
        return {};
    }
    const auto info = value.GetTensorTypeAndShapeInfo();
    const bool isFloat = info.GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
    if (!isFloat && info.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE) {
        return {};
    }
    return at::from_blob(value.GetTensorMutableRawData(), info.GetShape(), isFloat ? at::kFloat : at::kDouble)
        .clone();
}

} // namespace

ExportedGraph::Forward startRuntime(const RuntimeRequest& request, const std::stop_token& stop) {
    return [session = openSession(request, stop), input = request.input, outputs = request.outputs,
            takesBytes = request.takesBytes](const at::Tensor& batch) {
        const at::Tensor dense =
            (takesBytes ? batch.round().clamp(0, 255).to(at::kByte) : batch).contiguous();
        const char* inputName = input.c_str();
        std::vector<const char*> outputNames;
        std::ranges::transform(outputs, std::back_inserter(outputNames),
                               [](const std::string& name) { return name.c_str(); });
        try {
            const Ort::Value images = Ort::Value::CreateTensor(
                hostMemory(), dense.data_ptr(), dense.nbytes(), dense.sizes().data(), dense.sizes().size(),
                takesBytes ? ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8 : ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT);
            std::vector<Ort::Value> values = session->Run(Ort::RunOptions(nullptr), &inputName, &images, 1,
                                                          outputNames.data(), outputNames.size());
            std::vector<at::Tensor> tensors;
            std::ranges::transform(values, std::back_inserter(tensors), copyOf);
            return tensors;
        } catch (const Ort::Exception& error) {
            throw std::runtime_error(gistOf(error));
        }
    };
}

} // namespace oodscope
