#pragma once

#include "core/job_control.h"
#include "pipeline/audit/head_plan.h"
#include "pipeline/work/output_store.h"

namespace oodscope {

/// A model's features under cross-validated linear heads, as if it were another model.
struct FittedHead {
    ModelInfo info;
    HeadPlan plan;
    OutputStore outputs;
    /// For each set and image; none for one that failed.
    std::vector<std::vector<std::optional<RowLocation>>> locations;
};

/// `snapshot` is finished, and has the model's own outputs. `labels` gives each set's class for each image.
/// Every image is judged by one head, which saw neither it nor its copies. Throws InputError and Cancelled.
FittedHead fitHead(const Snapshot& snapshot, HeadPlan plan,
                   const std::vector<std::vector<std::int32_t>>& labels, const JobControl& control);

} // namespace oodscope
