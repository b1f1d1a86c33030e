#pragma once

#include "core/recorded_rates.h"
#include "core/snapshot.h"
#include "core/threshold_goal.h"
#include "formats/json.h"

// The records that threshold files and the JSON export share.
namespace oodscope {

OrderedJson recordOf(const ThresholdGoal& goal);
/// Null for none.
OrderedJson recordOf(const std::optional<RecordedRate>& rate);
/// Its name, role, origin and counts.
OrderedJson recordOf(const SetView& set);
/// Its id, the settings that it reads, and how it was fitted.
OrderedJson recordOf(const ScoreInfo& score, const ScoreSettings& settings);

inline OrderedJson intervalOf(Estimate estimate) {
    return OrderedJson::array({estimate.low, estimate.high});
}

} // namespace oodscope
