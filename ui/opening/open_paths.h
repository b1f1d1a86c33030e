#pragma once

#include "ui/state/shared_state.h"

#include <filesystem>
#include <optional>
#include <vector>

class QMimeData;

namespace oodscope {

using Paths = std::vector<std::filesystem::path>;

/// The local files and folders in a drag, byte for byte.
Paths localPaths(const QMimeData& data);
/// Whether any is a folder of images or an image, which can take a role.
bool holdsImages(const Paths& paths);

/// Folders that come with a threshold file are there to be judged, whatever their names.
std::optional<Role> roleImpliedBy(const Paths& paths);

/// Opens each path as what it is. Folders take `role`, or else the implied one, or the one that their names
/// suggest; a dataset's root then gives a set for each part. Single images make one set.
void openAll(SharedState& state, const Paths& paths, std::optional<Role> role);
void openClassList(SharedState& state, const std::filesystem::path& file);
/// Reads it off the interface thread, and puts it in force after any model that is already being opened.
void openThresholdFile(SharedState& state, const std::filesystem::path& file);

} // namespace oodscope
