#pragma once

#include "core/corruption.h"
#include "core/picture.h"

namespace oodscope {

/// One of the lab's sliders.
enum class Knob : std::uint8_t { Rotate, Blur, Noise, Contrast, Corruption, Blend, Push };

/// The window's sliders and a lesson's settings are both made from these.
struct KnobInfo {
    Knob knob;
    std::string_view key;
    std::string_view title;
    std::string_view summary;
    std::string_view unit;
    int least = 0;
    int most = 0;
    int rest = 0; ///< Where it changes nothing.
};

/// Indexed by the enumeration's values.
inline constexpr std::array<KnobInfo, 7> knobs{{
    {Knob::Rotate, "rotate", "Rotate", "Turns the image clockwise about its centre.", "°", -180, 180},
    {Knob::Blur, "blur", "Blur", "A Gaussian blur, whose σ at 100 % is a tenth of the image’s side.", " %", 0,
     100},
    {Knob::Noise, "noise", "Noise", "Adds Gaussian noise, whose σ at 100 % is the range from black to white.",
     " %", 0, 100},
    {Knob::Contrast, "contrast", "Contrast",
     "Moves each pixel towards the image’s mean colour, or away from it.", " %", 0, 200, 100},
    {Knob::Corruption, "severity", "Severity", "How strong the chosen corruption is.", "", 0,
     Corruption::highestSeverity},
    {Knob::Blend, "blend", "Blend", "Fades the image into another.", " %", 0, 100},
    {Knob::Push, "push", "Push",
     "Moves each pixel by this many levels along the score’s gradient, or against it.", "/255", -16, 16},
}};

constexpr const KnobInfo& infoOf(Knob knob) {
    return knobs.at(static_cast<std::size_t>(knob));
}

struct LabEdits {
    std::array<int, knobs.size()> positions = [] {
        std::array<int, knobs.size()> rests{};
        for (std::size_t index = 0; index < rests.size(); ++index) {
            rests[index] = knobs[index].rest;
        }
        return rests;
    }();
    CorruptionKind corruption = CorruptionKind::Frost;

    int operator[](Knob knob) const { return positions[static_cast<std::size_t>(knob)]; }
    bool moves(Knob knob) const { return (*this)[knob] != infoOf(knob).rest; }

    LabEdits with(Knob knob, int position) const {
        LabEdits changed = *this;
        changed.positions[static_cast<std::size_t>(knob)] = position;
        return changed;
    }
    LabEdits without(Knob knob) const { return with(knob, infoOf(knob).rest); }

    bool operator==(const LabEdits&) const = default;
};

/// How fast a score rises with each byte of a Picture of this size.
struct PixelSlopes {
    PixelSize size;
    std::vector<float> rgb;
};

/// From 0 to 255 for each pixel, row after row.
struct HeatMap {
    PixelSize size;
    std::vector<std::uint8_t> heat;
};

} // namespace oodscope
