#pragma once

#include "core/snapshot.h"

namespace oodscope {

/// The share of ID images that the threshold file in force keeps, measured where its cut was set. None unless
/// `cut` is its own, and it knows that share.
inline std::optional<double> keptByRule(const Snapshot& snapshot, double cut) {
    return snapshot.rule && snapshot.rule->cut == cut ? snapshot.rule->idKept : std::nullopt;
}

} // namespace oodscope
