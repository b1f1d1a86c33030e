#include "model/files/hub_model.h"

#include "formats/file_fault.h"
#include "formats/model_file.h"
#include "hub/hub_name.h"
#include "model/files/model_folder.h"
#include "model/files/native_model.h"
#include "model/onnx/onnx_model.h"

#include <algorithm>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

bool fetchExternalData(const fs::path& name, const fs::path& file, const HubFiles& fetch) {
    const ModelFile contents = readModelFile(file);
    return contents.format != ModelFormat::Onnx ||
           std::ranges::all_of(
               namingFile(file, [&] { return externalFilesOf(*contents.graph); }),
               [&](const fs::path& data) { return fetch(name.parent_path() / data).has_value(); });
}

std::optional<fs::path> chooseFiles(const HubFiles& fetch) {
    if (fetch(hubConfigName)) {
        fetch("preprocessor_config.json");
    }
    for (const fs::path& name : weightNamesInFolder()) {
        if (std::optional<fs::path> file = fetch(name)) {
            return name.extension() != ".onnx" || fetchExternalData(name, *file, fetch) ? file : std::nullopt;
        }
    }
    return std::nullopt;
}

} // namespace

HubSnapshot fetchHubModel(std::string_view name, const DownloadProgress& progress,
                          const std::stop_token& stop) {
    std::string wanted;
    for (const fs::path& weights : weightNamesInFolder()) {
        wanted += (wanted.empty() ? "one of " : ", ") + weights.string();
    }
    HubSnapshot snapshot =
        fetchSnapshot(name, HubSettings::fromEnvironment(), chooseFiles, wanted, progress, stop);
    // The same name would give other numbers than it does with the Hub in reach.
    if (snapshot.uncached.contains(hubConfigName)) {
        throw InputError(std::string(name) + " is in the cache without its " + hubConfigName +
                         ", which says how it is run. Open it once with Hugging Face in reach, or open " +
                         snapshot.file.string() + " as a bare file.");
    }
    return snapshot;
}

LoadedModel loadFileOrHubModel(fs::path& source, const PreprocessingChoices& preprocessing,
                               DeviceChoice device, const DownloadProgress& progress,
                               const std::stop_token& stop) {
    const HubSnapshot fetched =
        isHubName(source.native()) ? fetchHubModel(source.native(), progress, stop) : HubSnapshot{source};
    source = fetched.file;
    LoadedModel model = loadModel(source, preprocessing, device, stop);
    if (!fetched.note.empty()) {
        model.info.notes.push_back(fetched.note);
    }
    return model;
}

} // namespace oodscope
