#pragma once

#include "core/recorded_rates.h"
#include "pipeline/held_out_rates.h"

namespace oodscope {

/// A threshold file does not say which images its statistics came from, so the present ones may be among
/// them.
inline bool hasBorrowedStatistics(const Snapshot& snapshot) {
    return snapshot.rule && !snapshot.rule->fitted->empty();
}

/// None for id sets that cannot be known to be held out.
inline RecordedRates recordRates(const Snapshot& snapshot, const ThresholdGoal& goal, Estimate cut) {
    const auto recorded = [](const std::optional<HeldOutRate>& rate) {
        return rate ? std::optional(RecordedRate{nameOf(rate->basis), rate->images, rate->rejected,
                                                 rate->rejectedShare})
                    : std::nullopt;
    };
    const HeldOutRates rates = heldOutRates(snapshot, goal, cut);
    RecordedRates record{.id = recorded(rates.id)};
    std::ranges::transform(rates.sets, std::back_inserter(record.sets), recorded);
    if (hasBorrowedStatistics(snapshot)) {
        record.id.reset();
        for (std::size_t index = 0; index < snapshot.sets.size(); ++index) {
            if (snapshot.sets[index].role == Role::Id) {
                record.sets[index].reset();
            }
        }
    }
    return record;
}

} // namespace oodscope
