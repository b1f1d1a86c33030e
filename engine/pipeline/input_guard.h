#pragma once

#include "core/snapshot.h"

#include <filesystem>

namespace oodscope {

/// Throws InputError when the file is one of the snapshot's images, or another file that it was made from.
void checkIsNoInput(const Snapshot& snapshot, const std::filesystem::path& file);

/// The same for a threshold, which may take the place of the threshold file in force.
void checkThresholdTarget(const Snapshot& snapshot, const std::filesystem::path& file);

} // namespace oodscope
