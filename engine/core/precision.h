#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

namespace oodscope {

enum class NumberFormat : std::uint8_t {
    Fp32,
    Bf16, ///< On a CUDA GPU.
    Int8, ///< On the CPU.
};

/// In flags and files. Indexed by the enumeration's values.
inline constexpr std::array<std::string_view, 3> numberFormatNames{"fp32", "bf16", "int8"};

constexpr std::string_view nameOf(NumberFormat format) {
    return numberFormatNames.at(static_cast<std::size_t>(format));
}

struct PrecisionTrial;

/// The arithmetic of a run.
struct Precision {
    NumberFormat format = NumberFormat::Fp32;
    /// What a sample of the images showed: see precision_trial.h. Null for fp32, and until it has been made.
    std::shared_ptr<const PrecisionTrial> trial;

    bool isExact() const { return format == NumberFormat::Fp32; }
    bool operator==(const Precision&) const = default;
};

} // namespace oodscope
