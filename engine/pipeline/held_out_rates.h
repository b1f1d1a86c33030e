#pragma once

#include "core/share.h"
#include "core/snapshot.h"
#include "core/threshold_goal.h"

#include <array>
#include <optional>
#include <string_view>
#include <vector>

// What a cut does to images that had no say in it. A threshold file records these.
namespace oodscope {

enum class RateBasis : std::uint8_t {
    AllImages,      ///< The cut was not worked out from any of them.
    CrossValidated, ///< Each image met the cut that the goal gives without its tenth of the ID images.
    ReportingHalf,  ///< The images that are not isInChoosingHalf().
};

constexpr std::string_view nameOf(RateBasis basis) {
    constexpr std::array<std::string_view, 3> names{"all images", "cross-validated", "reporting half"};
    return names.at(static_cast<std::size_t>(basis));
}

constexpr Estimate complementOf(Estimate share) {
    return {1 - share.value, 1 - share.high, 1 - share.low};
}

struct HeldOutRate {
    RateBasis basis = RateBasis::AllImages;
    std::size_t images = 0; ///< Those that the rate rests on. Never 0.
    std::size_t rejected = 0;
    Estimate rejectedShare; ///< Its interval includes the cut's own noise.

    Estimate keptShare() const { return complementOf(rejectedShare); }
};

struct HeldOutRates {
    std::optional<HeldOutRate> id; ///< All id sets together.
    /// In the order of Snapshot::sets. None for a fit set, or where no image is left to measure on.
    std::vector<std::optional<HeldOutRate>> sets;
};

/// `cut` is what chooseCut() gave for the goal. It passes over the images: call it off the interface thread.
HeldOutRates heldOutRates(const Snapshot& snapshot, const ThresholdGoal& goal, Estimate cut);

/// Looks one set up in the rates that were measured on `snapshot`.
std::optional<HeldOutRate> heldOutRateOf(const Snapshot& snapshot, const HeldOutRates& rates, SetId set);

} // namespace oodscope
