#pragma once

#include "core/share.h"

#include <optional>
#include <string_view>
#include <vector>

// Held-out rates, as files state them.
namespace oodscope {

struct RecordedRate {
    std::string_view basis; ///< Which images it rests on.
    std::size_t images = 0;
    std::size_t rejected = 0;
    Estimate rejectedShare;
};

struct RecordedRates {
    std::optional<RecordedRate> id;                ///< All id sets together.
    std::vector<std::optional<RecordedRate>> sets; ///< In the order of Snapshot::sets.
};

} // namespace oodscope
