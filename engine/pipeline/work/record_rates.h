#pragma once

#include "core/recorded_rates.h"
#include "pipeline/held_out_rates.h"

namespace oodscope {

inline RecordedRates recordRates(const Snapshot& snapshot, const ThresholdGoal& goal, Estimate cut) {
    const auto recorded = [](const std::optional<HeldOutRate>& rate) {
        return rate ? std::optional(RecordedRate{nameOf(rate->basis), rate->images, rate->rejected,
                                                 rate->rejectedShare})
                    : std::nullopt;
    };
    const HeldOutRates rates = heldOutRates(snapshot, goal, cut);
    RecordedRates record{.id = recorded(rates.id)};
    std::ranges::transform(rates.sets, std::back_inserter(record.sets), recorded);
    return record;
}

} // namespace oodscope
