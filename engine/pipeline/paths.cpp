#include "pipeline/paths.h"

#include "core/image_names.h"
#include "formats/coco/coco_file.h"
#include "formats/label_file.h"
#include "formats/threshold_marker.h"
#include "model/files/model_folder.h"
#include "pipeline/hub_names.h"
#include "pipeline/workspace.h"

namespace oodscope {

PathKind kindOf(const std::filesystem::path& path) {
    if (isHubModel(path)) {
        return PathKind::Model;
    }
    std::error_code unreadable;
    if (std::filesystem::is_directory(path, unreadable)) {
        return weightsInFolder(path) ? PathKind::Model : PathKind::ImageFolder;
    }
    const std::string extension = asciiLower(path.extension().string());
    if (extension == workspaceExtension) {
        return PathKind::Workspace;
    }
    if (extension == ".json" && isMarkedAsThreshold(path)) {
        return PathKind::ThresholdFile;
    }
    if (const CocoKind coco = extension == ".json" ? cocoKindOf(path) : CocoKind::None;
        coco != CocoKind::None) {
        return coco == CocoKind::Results ? PathKind::Model : PathKind::LabelFile;
    }
    if (extension == ".csv" || extension == ".tsv" || (extension == ".txt" && startsAsLabelFile(path))) {
        return PathKind::LabelFile;
    }
    if (extension == ".txt" || extension == ".names" || extension == ".json") {
        return PathKind::ClassList;
    }
    return hasImageExtension(extension) ? PathKind::ImageFile : PathKind::Model;
}

} // namespace oodscope
