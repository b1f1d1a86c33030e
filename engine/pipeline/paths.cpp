#include "pipeline/paths.h"

#include "core/image_names.h"
#include "formats/threshold_marker.h"
#include "model/files/load_model.h"

namespace oodscope {

PathKind kindOf(const std::filesystem::path& path) {
    std::error_code unreadable;
    if (std::filesystem::is_directory(path, unreadable)) {
        return weightsInFolder(path) ? PathKind::Model : PathKind::ImageFolder;
    }
    const std::string extension = asciiLower(path.extension().string());
    if (extension == ".json" && isMarkedAsThreshold(path)) {
        return PathKind::ThresholdFile;
    }
    if (extension == ".txt" || extension == ".names" || extension == ".json") {
        return PathKind::ClassList;
    }
    return hasImageExtension(extension) ? PathKind::ImageFile : PathKind::Model;
}

} // namespace oodscope
