#pragma once

#include "core/role.h"

#include <filesystem>
#include <span>
#include <string>
#include <vector>

// What the names of folders say about their roles.
namespace oodscope {

/// The role that a folder's name suggests, such as fit for "train". Audit, which feeds no figure, when in
/// doubt.
Role proposedRole(const std::filesystem::path& folder);

/// Whether these sub-folders are the parts of a dataset, as train and val are, and so no classes.
bool areDatasetParts(std::span<const std::string> folders);

struct DatasetPart {
    std::filesystem::path folder;
    Role role = Role::Audit;
};

struct Dataset {
    std::vector<DatasetPart> parts;   ///< None when the folder is no dataset's root.
    std::vector<std::string> leftOut; ///< Its other sub-folders.
};

/// Reads only the first entries of the folder, or of its "images", so it is quick. Beside a validation part,
/// the test part is audit: it then shows how a threshold does on images that had no say in it.
Dataset datasetIn(const std::filesystem::path& root);

/// "train as fit, val as id; not annotations"
std::string describe(const Dataset& dataset);

} // namespace oodscope
