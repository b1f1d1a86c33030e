#pragma once

#include "core/job_control.h"
#include "core/review.h"

#include <ostream>

// What is left of the audited sets after a review: each image that could be read, and was not dropped.
namespace oodscope {

/// An absolute path a line. Throws InputError for a name with a line break.
void writeKeptPaths(std::ostream& stream, const Review& review);

/// A CSV of path, set and label, with relabelled images under their new labels.
void writeKeptTable(std::ostream& stream, const Review& review);

/// Copies them into a new folder, whole or not at all, with a sub-folder for each source when there are
/// several. A relabelled image goes to its class's sub-folder; under a label file, labels.csv has the labels
/// instead. Throws InputError and Cancelled.
void copyKept(const Review& review, const std::filesystem::path& target, const JobControl& control);

/// Throws the InputError that copyKept() would, for a target that has files or lies inside a set.
void checkCopyTarget(const Snapshot& snapshot, const std::filesystem::path& target);

} // namespace oodscope
