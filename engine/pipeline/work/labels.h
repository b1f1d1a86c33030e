#pragma once

#include "core/class_list.h"
#include "core/role.h"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

// Which class, if any, each sub-folder of a set stands for.
namespace oodscope {

struct FolderNames {
    std::string set;
    Role role = Role::Audit;
    std::span<const std::string> folders;
};

struct FolderLabels {
    std::vector<std::int32_t> classOfFolder;
    std::string note; ///< Empty when there is nothing to doubt.
};

struct Labelling {
    std::vector<std::string> classNames;
    std::vector<FolderLabels> sets;
    std::string note; ///< Says so when the names were taken from a set's folders.
};

/// Folders are matched by name, or else by number. A model that names no classes takes the names of a set
/// with as many folders as it has classes, in the order that torchvision's ImageFolder gives them. Outliers
/// get no labels.
Labelling labelFolders(ClassList classes, std::size_t classCount, std::span<const FolderNames> sets);

} // namespace oodscope
