#pragma once

#include "core/box_findings.h"

// The snapshots have boxes. Call these off the interface thread; they throw with the reason.
namespace oodscope {

/// Under the snapshot's settings. `against` is another detector's on the same sets, and may be null.
BoxFindings boxFindingsOn(const SnapshotPtr& snapshot, const SnapshotPtr& against = nullptr);

/// For a results file, which has no image scores to go with them.
void exportBoxFindings(const Snapshot& snapshot, const BoxFindings& findings,
                       const std::filesystem::path& file);

/// For a name that ends in .json, all the boxes of one set as COCO results; for any other, a CSV row for each
/// box that is kept and each object that is missed.
void exportBoxes(const SnapshotPtr& snapshot, const std::filesystem::path& file);
/// Throws what exportBoxes() would about the snapshot's sets. Quick.
void checkBoxesFile(const Snapshot& snapshot, const std::filesystem::path& file);

/// What a threshold file says of the boxes.
BoxRule boxRuleOf(const Snapshot& snapshot);

} // namespace oodscope
