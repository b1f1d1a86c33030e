#pragma once

#include "core/snapshot.h"

namespace oodscope {

/// How many of so many ID images the threshold file in force expects to flag. None unless `cut` is its own,
/// and it knows its rate.
inline std::optional<double> expectedByRule(const Snapshot& snapshot, double cut, std::size_t images) {
    const auto& rule = snapshot.rule;
    return rule && rule->cut == cut && rule->idKept
               ? std::optional((1 - *rule->idKept) * static_cast<double>(images))
               : std::nullopt;
}

} // namespace oodscope
