#include "model/files/model_folder.h"

#include "model/files/native_model.h"

namespace oodscope {
namespace {

namespace fs = std::filesystem;

bool hasConfig(const fs::path& folder) {
    std::error_code unreadable;
    return fs::exists(folder / hubConfigName, unreadable);
}

} // namespace

std::vector<fs::path> weightNamesInFolder() {
    std::vector<fs::path> names(hubWeightNames.begin(), hubWeightNames.end());
    names.insert(names.end(), {"model.onnx", "onnx/model.onnx"});
    return names;
}

std::optional<fs::path> weightsInFolder(const fs::path& folder) {
    std::error_code unreadable;
    for (const fs::path& name : weightNamesInFolder()) {
        if (fs::exists(folder / name, unreadable) && hasConfig(folder)) {
            return folder / name;
        }
    }
    return std::nullopt;
}

std::optional<fs::path> folderOfOnnx(const fs::path& file) {
    // Its variants are called model_fp16.onnx, model_quantized.onnx and so on.
    if (file.stem() != "model" && !file.stem().native().starts_with("model_")) {
        return std::nullopt;
    }
    fs::path folder = fs::absolute(file).lexically_normal().parent_path();
    if (hasConfig(folder)) {
        return folder;
    }
    return folder.filename() == "onnx" && hasConfig(folder.parent_path())
               ? std::optional(folder.parent_path())
               : std::nullopt;
}

} // namespace oodscope
