#pragma once

#include "core/snapshot.h"

namespace oodscope {

/// What SetView::labelOf reads: a class for each image under a label file, and otherwise for each folder.
inline const std::vector<std::int32_t>& labelTableOf(const SetView& set) {
    return set.fileLabels ? *set.fileLabels : set.classOfFolder;
}

inline bool hasLabels(const SetView& set) {
    return std::ranges::any_of(labelTableOf(set), [](std::int32_t label) { return label != noLabel; });
}

} // namespace oodscope
