#include "model/files/load_model.h"

#include "core/check_images.h"
#include "core/error.h"
#include "formats/hash.h"
#include "formats/model_file.h"
#include "model/device.h"
#include "model/files/native_model.h"
#include "model/script_model.h"
#include "model/torch_error.h"

#include <algorithm>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

std::string titleOf(ModelFormat format) {
    constexpr std::array names{"safetensors", "torch.save", "torch.save (pre-zip)", "TorchScript"};
    return names.at(static_cast<std::size_t>(format));
}

std::vector<float> checkRowsOf(Executor& executor, const ModelInfo& info) {
    const std::unique_ptr<Lane> lane = executor.openLane();
    const PixelSize size = info.preprocessing.size;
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

LoadedModel openOn(c10::Device device, const ModelFile& contents, const ModelConfig& config,
                   const PreprocessingChoices& stated, const std::stop_token& stop) {
    LoadedModel model{.classes = config.classes};
    model.runnable = contents.format == ModelFormat::TorchScript
                         ? openScriptModel(*contents.script, stated, device, model.info, stop)
                         : openNativeModel(contents, config, stated, device, model.info);
    model.info.device = nameOf(device);
    // This also shows up a GPU that is full, or too old for this LibTorch.
    model.info.checkRows = checkRowsOf(*model.runnable.executor, model.info);
    return model;
}

LoadedModel openOnBest(c10::Device device, const ModelFile& contents, const ModelConfig& config,
                       const PreprocessingChoices& stated, const std::stop_token& stop) {
    try {
        return openOn(device, contents, config, stated, stop);
    } catch (const std::exception& error) {
        throwIfStopped(stop);
        if (device.is_cpu()) {
            throw;
        }
        LoadedModel model = openOn(c10::kCPU, contents, config, stated, stop);
        model.info.notes.push_back(
            "The model runs on the CPU, because it failed on the GPU: " + gistOf(error) + ".");
        return model;
    }
}

} // namespace

std::optional<fs::path> weightsInFolder(const fs::path& folder) {
    std::error_code unreadable;
    for (const char* name : hubWeightNames) {
        if (fs::exists(folder / name, unreadable) && fs::exists(folder / hubConfigName, unreadable)) {
            return folder / name;
        }
    }
    return std::nullopt;
}

LoadedModel loadModel(const fs::path& path, const PreprocessingChoices& chosen, DeviceChoice device,
                      const std::stop_token& stop) {
    chosen.appliedTo({}); // A setting out of range is refused before any work, and is not blamed on the file.
    const c10::Device resolved = resolveDevice(device);
    const fs::path file = weightsInFolder(path).value_or(path);
    const ModelFile contents = readModelFile(file);
    throwIfStopped(stop);
    const ModelConfig config = configOf(file, contents);
    const PreprocessingChoices stated = chosen.over(config.preprocessing);

    LoadedModel model;
    try {
        model = openOnBest(resolved, contents, config, stated, stop);
    } catch (const InputError& error) {
        throw InputError(file.filename().string() + " " + error.what());
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        throw InputError(file.filename().string() + " cannot be run (" + gistOf(error) +
                         "). Check that it is an image classifier, and export it again.");
    }

    ModelInfo& info = model.info;
    info.name = hasHubName(file) && !config.architecture.empty() ? config.architecture : file.stem().string();
    info.path = file;
    info.format = titleOf(contents.format);
    info.hash = hexOf(contents.digest);
    info.preprocessingOrigin = !stated.statesEssentials()       ? PreprocessingOrigin::Guessed
                               : stated == config.preprocessing ? PreprocessingOrigin::Model
                                                                : PreprocessingOrigin::User;
    if (!model.classes.empty() && model.classes.size() != info.layout.classes) {
        info.notes.push_back("The model's configuration names " + std::to_string(model.classes.size()) +
                             " classes, but it has " + std::to_string(info.layout.classes) +
                             ". The names are not used.");
        model.classes.clear();
    }
    return model;
}

} // namespace oodscope
