#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace oodscope {

enum class CalibratorKind : std::uint8_t { None, Temperature, Platt, Isotonic };

/// Indexed by the enumeration's values.
inline constexpr std::array<std::string_view, 4> calibratorNames{"none", "temperature", "platt", "isotonic"};

/// Which of a detector's boxes count, and what makes one right.
struct BoxSettings {
    double leastScore = 0.3; ///< The detector's own, so that no calibrator changes which boxes are kept.
    double leastIou = 0.5;
    int bins = 10;
    CalibratorKind calibrator = CalibratorKind::None;

    bool operator==(const BoxSettings&) const = default;
};

} // namespace oodscope
