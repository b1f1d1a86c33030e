#pragma once

#include "core/folder_group.h"
#include "core/set_overlap.h"
#include "pipeline/selection.h"

// How a snapshot's images fall into sets and sub-folders. These pass over the images, so call them off the
// interface thread.
namespace oodscope {

/// Each pair of finished sets that share images, once.
std::vector<SetOverlap> overlapsIn(const Snapshot& snapshot);
/// Sentences that name the sets and one image, and say what it does to the figures. Quick.
std::string describeOverlap(const Snapshot& snapshot, const SetOverlap& overlap);

/// The sub-folders that have scored images, in byte order.
std::vector<FolderGroup> groupByFolder(const Snapshot& snapshot, const SetView& set,
                                       std::optional<double> threshold);
PickedImages pickFolder(const SetView& set, const std::string& folder);

} // namespace oodscope
