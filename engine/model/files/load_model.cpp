#include "model/files/load_model.h"

#include "core/check_images.h"
#include "core/error.h"
#include "core/text.h"
#include "formats/file_fault.h"
#include "formats/hash.h"
#include "formats/model_file.h"
#include "hub/hub_cache.h"
#include "model/device.h"
#include "model/exported/classifier.h"
#include "model/exported/detector.h"
#include "model/files/model_folder.h"
#include "model/files/native_model.h"
#include "model/onnx/onnx_model.h"
#include "model/script_module.h"
#include "model/torch_error.h"

#include <utility>

#include <algorithm>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

std::string titleOf(ModelFormat format) {
    constexpr std::array names{"safetensors", "torch.save", "torch.save (pre-zip)", "TorchScript", "ONNX"};
    return names.at(static_cast<std::size_t>(format));
}

std::vector<float> checkRowsOf(Executor& executor, const ModelInfo& info) {
    const std::unique_ptr<Lane> lane = executor.openLane();
    const PixelSize size = checkImageSize(info.preprocessing);
    lane->expect(size, size);
    const std::size_t imageBytes = size.area() * Picture::channels;
    std::vector<float> rows;
    for (int image = 0; image < checkImageCount;) {
        std::size_t filled = 0;
        while (image < checkImageCount && filled < executor.batchSize()) {
            drawCheckImage(image++, size, lane->pixels().subspan(filled++ * imageBytes, imageBytes));
        }
        std::ranges::copy(lane->run().first(filled * info.layout.rowWidth()), std::back_inserter(rows));
    }
    return rows;
}

/// A model's file, and all that is stated about it.
struct Source {
    fs::path file;
    fs::path listedAs; ///< The file, or the weights that an ONNX file stands in for in its folder.
    ModelFile contents;
    ModelConfig config;
    PreprocessingChoices stated;
};

Source readSource(const fs::path& path, const PreprocessingChoices& chosen) {
    Source source{.file = weightsInFolder(path).value_or(path)};
    source.contents = readModelFile(source.file);
    const auto folder =
        source.contents.format == ModelFormat::Onnx ? folderOfOnnx(source.file) : std::nullopt;
    source.listedAs = folder ? *folder / hubWeightNames.front() : source.file;
    source.config = configOf(source.listedAs, source.contents);
    source.stated = chosen.over(source.config.preprocessing);
    return source;
}

Runnable openGraph(ExportedGraph& graph, const Source& source, ModelInfo& info, const std::stop_token& stop) {
    std::optional<Runnable> detector = openDetector(graph, source.stated, info, stop);
    return detector ? std::move(*detector) : openClassifier(graph, source.stated, info, stop);
}

Runnable openOnnx(const Source& source, ModelInfo& info, const std::stop_token& stop) {
    OnnxModel model = openOnnxModel(*source.contents.graph, source.file, stop);
    if (!model.externalData.empty()) {
        model.externalData.push_back(source.contents.digest);
        info.hash = hexOf(digestOf(std::as_bytes(std::span(model.externalData))));
    }
    return openGraph(*model.graph, source, info, stop);
}

LoadedModel openOn(c10::Device device, const Source& source, const std::stop_token& stop) {
    const ModelFile& contents = source.contents;
    LoadedModel model{.classes = source.config.classes};
    model.info.hash = hexOf(contents.digest);
    if (contents.format == ModelFormat::Onnx) {
        model.runnable = openOnnx(source, model.info, stop);
        if (!std::exchange(device, c10::kCPU).is_cpu()) {
            model.info.notes.emplace_back(
                "An ONNX model runs on the CPU. For the GPU, export it as TorchScript.");
        }
    } else if (contents.format == ModelFormat::TorchScript) {
        model.runnable = openGraph(*openScriptGraph(*contents.graph, device), source, model.info, stop);
    } else {
        model.runnable = openNativeModel(contents, source.config, source.stated, device, model.info);
    }
    if (const Preprocessing& input = model.info.preprocessing;
        !model.info.layout.isDetector() && (input.resize == Resize::Within || input.boxClasses)) {
        throw InputError("is no detector, so it takes neither box classes nor the resizing \"within\".");
    }
    model.info.device = nameOf(device);
    // This also shows up a GPU that is full, or too old for this LibTorch.
    model.info.checkRows = checkRowsOf(*model.runnable.executor, model.info);
    return model;
}

LoadedModel openOnBest(c10::Device device, const Source& source, const std::stop_token& stop) {
    try {
        return openOn(device, source, stop);
    } catch (const std::exception& error) {
        throwIfStopped(stop);
        if (device.is_cpu() || source.contents.format == ModelFormat::Onnx) {
            throw;
        }
        LoadedModel model = openOn(c10::kCPU, source, stop);
        model.info.notes.push_back(
            "The model runs on the CPU, because it failed on the GPU: " + gistOf(error) + ".");
        return model;
    }
}

std::string titleOf(const Source& source) {
    if (std::string repository = repositoryOf(source.file); !repository.empty()) {
        return repository;
    }
    const std::string& architecture = source.config.architecture;
    if (!hasHubName(source.listedAs) || architecture.empty()) {
        return source.file.stem().string();
    }
    // transformers states only a class, such as ViTForImageClassification, where timm states resnet18.
    return asciiLower(architecture) == architecture
               ? architecture
               : fs::absolute(source.listedAs).lexically_normal().parent_path().filename().string();
}

} // namespace

LoadedModel loadModel(const fs::path& path, const PreprocessingChoices& chosen, DeviceChoice device,
                      const std::stop_token& stop) {
    chosen.appliedTo({}); // A setting out of range is refused before any work, and is not blamed on the file.
    const c10::Device resolved = resolveDevice(device);
    const Source source = readSource(path, chosen);
    const auto& [file, listedAs, contents, config, stated] = source;
    throwIfStopped(stop);

    LoadedModel model;
    try {
        model = openOnBest(resolved, source, stop);
    } catch (const InputError& error) {
        throw InputError(file.filename().string() + " " + error.what());
    } catch (const FileFault& fault) {
        throw InputError(file.filename().string() + " " + fault.what());
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        throw InputError(
            file.filename().string() + " cannot be run (" + gistOf(error) +
            "). Check that it is an image classifier or a DETR-style detector, and export it again.");
    }

    ModelInfo& info = model.info;
    info.name = titleOf(source);
    info.path = file;
    info.format = titleOf(contents.format);
    info.preprocessingOrigin = !stated.statesEssentials()       ? PreprocessingOrigin::Guessed
                               : stated == config.preprocessing ? PreprocessingOrigin::Model
                                                                : PreprocessingOrigin::User;
    if (!model.classes.empty() && model.classes.size() != info.layout.namedClasses()) {
        info.notes.push_back("The model's configuration names " + std::to_string(model.classes.size()) +
                             " classes, but it has " + std::to_string(info.layout.namedClasses()) +
                             ". The names are not used.");
        model.classes.clear();
    }
    return model;
}

} // namespace oodscope
