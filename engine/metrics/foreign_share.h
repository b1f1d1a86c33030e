#pragma once

#include "core/foreign_share.h"

#include <span>

namespace oodscope {

/// Both are ascending, and neither is empty. It looks for an excess below five quantiles of the ID scores,
/// with Fisher's exact test and Bonferroni's correction, and estimates at the one that proves the most.
ForeignShare estimateForeignShare(std::span<const double> idScores, std::span<const double> scores);

} // namespace oodscope
