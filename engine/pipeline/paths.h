#pragma once

#include "pipeline/datasets.h"

#include <filesystem>

namespace oodscope {

enum class PathKind : std::uint8_t {
    Model, ///< Any other file, or a folder with a model's configuration and weights. Loading has the last
           ///< word.
    ImageFolder,
    ImageFile,
    LabelFile,     ///< A .csv or .tsv file, a .txt file that names images, or COCO annotations.
    ClassList,     ///< A .txt or .names file, or any other .json file.
    ThresholdFile, ///< A .json file that says that it is one.
    Workspace,     ///< A .oodscope file.
};

/// What a dropped or named path is meant as. Only a .json or .txt file is read, so it is quick.
PathKind kindOf(const std::filesystem::path& path);

} // namespace oodscope
