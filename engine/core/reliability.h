#pragma once

#include "core/figures.h"
#include "core/share.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace oodscope {

enum class Binning : std::uint8_t {
    EqualWidth,
    EqualCount, ///< Ties are never split, so there may be fewer bins than were asked for. None is empty.
};

inline constexpr std::array allBinnings{Binning::EqualWidth, Binning::EqualCount};

constexpr std::string_view nameOf(Binning binning) {
    return binning == Binning::EqualWidth ? "equal-width" : "equal-count";
}

/// The calibration of a set at one temperature.
struct Reliability {
    /// Its bins and MCE follow the binning. ECE and class-wise ECE always have equal-width bins, and adaptive
    /// ECE equal-count ones.
    Calibration figures;
    double adaptiveNoiseFloor = 0;
    double classwiseNoiseFloor = 0;
    std::vector<std::optional<Estimate>> accuracies; ///< For each of figures.bins; none for an empty one.
};

} // namespace oodscope
