#pragma once

#include "core/snapshot.h"

#include <cstdint>
#include <string>
#include <vector>

// Sets made from other sets, for people who own one folder and no outliers. No file of theirs is touched.
namespace oodscope {

/// Moves a seeded share of each label or sub-folder to a new fit set, and makes the rest an id set.
struct FitSplit {
    SetId set{};
    double fitShare = 0.5;
    std::uint64_t seed = 0;
};

/// Moves images to the ood set "held out of NAME".
struct HoldOut {
    SetId set{};
    /// Whole sub-folders. They leave every fit and id set, so that nothing is fitted on them.
    std::vector<std::string> folders;
    std::vector<std::uint32_t> images; ///< Single images, by their index in the set.
};

/// Generated outliers. They are far easier than real ones, and their sets' names and notes say what they are.
enum class StandIn : std::uint8_t { UniformNoise, GaussianNoise, ShuffledPatches };

/// Indexed by the enumeration's values.
inline constexpr std::array<std::string_view, 3> standInNames{"uniform-noise", "gaussian-noise",
                                                              "shuffled-patches"};

} // namespace oodscope
