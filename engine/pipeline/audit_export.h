#pragma once

#include "core/findings.h"
#include "core/job_control.h"
#include "core/review.h"

// What is handed on after an audit. Call these off the interface thread; they throw with the reason.
namespace oodscope {

/// The findings must have a review with its audit.
void exportReport(const Findings& findings, const std::filesystem::path& file);

/// A path a line; or, for a name that ends in .csv, a table with the labels.
void exportKept(const Review& review, const std::filesystem::path& file);

/// Into a new folder. The sources are only read.
void exportCleanCopy(const Review& review, const std::filesystem::path& folder,
                     const JobControl& control = {});
/// Throws what exportCleanCopy() would about the folder. Quick.
void checkCleanCopyFolder(const Snapshot& snapshot, const std::filesystem::path& folder);

} // namespace oodscope
