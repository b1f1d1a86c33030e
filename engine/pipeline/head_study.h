#pragma once

#include "core/head_study.h"

// These pass over every image, so call them off the interface thread.
namespace oodscope {

/// None unless the snapshot has a headReadingOf().
std::optional<HeadStudy> studyHead(const Snapshot& snapshot);

/// For each of these scores that is ready, and for PROSER's, against each outlier set. Empty without labelled
/// id images.
std::vector<OpenSetFigures> openSetFigures(const Snapshot& snapshot, std::vector<std::size_t> scores);

} // namespace oodscope
