#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>

namespace oodscope {

inline constexpr std::size_t temperatureFolds = 10;

struct LabelledLogits {
    std::span<const float> logits;
    std::int32_t label = 0;
    std::uint8_t fold = 0; ///< Below temperatureFolds.
};

/// Each minimises NLL within Temperature's range, and is exactly a bound where the minimum lies beyond it.
/// Where every temperature gives the same NLL, it is 1.
struct FoldTemperatures {
    double onAll = 1;
    /// Fitted on all the other folds. None where they hold no image.
    std::array<std::optional<double>, temperatureFolds> without;
};

/// `rows` is not empty. Throws Cancelled.
FoldTemperatures fitTemperatures(std::span<const LabelledLogits> rows, const std::stop_token& stop = {});

} // namespace oodscope
