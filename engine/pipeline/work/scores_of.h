#pragma once

#include "core/snapshot.h"

namespace oodscope {

/// Appends a score's values for the set's scored images, in no order.
inline void appendScores(const SetView& set, std::size_t score, std::vector<double>& values) {
    for (std::size_t index = 0; index < set.columns->scores[score].size(); ++index) {
        if (set.isScored(index)) {
            values.push_back(set.columns->scores[score][index]);
        }
    }
}

/// A score's values over all id sets, in no order.
inline std::vector<double> idScoresOf(const Snapshot& snapshot, std::size_t score) {
    std::vector<double> values;
    for (const SetView& set : snapshot.sets) {
        if (set.role == Role::Id) {
            appendScores(set, score, values);
        }
    }
    return values;
}

} // namespace oodscope
