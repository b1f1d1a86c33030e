#pragma once

#include "audit/points.h"
#include "core/job_control.h"

namespace oodscope {

/// Each point's place along the leading principal axes of a sample, `axes` numbers a point, the widest
/// first. Axes that the points do not have are 0.
std::vector<float> principalComponents(const Points& points, std::size_t axes, const JobControl& control);

} // namespace oodscope
