#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace oodscope {

/// The parameters of the scores.
struct ScoreSettings {
    double genGamma = 0.1;
    double genClasses = 100;
    double neighbour = 0; ///< kNN's k; 0 takes it from the number of fitted images.
    double energyTemperature = 1;
    double odinTemperature = 1000;
    double odinEpsilon = 0.0014; ///< In 0..1 pixel units.
    std::string rtlBase = "gen";

    /// Throws an InputError that names the first number out of range.
    void check() const;

    bool operator==(const ScoreSettings&) const = default;
};

/// One of the numeric settings. The window's editors, the flags and the files are all made from these.
struct ScoreParameter {
    std::string_view key; ///< In files; as a flag it has hyphens.
    std::string_view title;
    std::string_view summary;
    double ScoreSettings::* value = nullptr;
    double least = 0;
    double most = 0;
    bool isWhole = false;
};

inline constexpr std::array<ScoreParameter, 6> scoreParameters{{
    {"gen_gamma", "GEN γ", "The exponent. A lower one gives small probabilities more weight",
     &ScoreSettings::genGamma, 0.001, 1},
    {"gen_m", "GEN M", "How many of the largest probabilities count", &ScoreSettings::genClasses, 1, 1e6,
     true},
    {"knn_k", "kNN k", "Which neighbour's distance counts; 0 takes one for each 100 fitted images, up to 50",
     &ScoreSettings::neighbour, 0, 1e4, true},
    {"energy_t", "Energy T", "The temperature inside the energy score", &ScoreSettings::energyTemperature,
     0.01, 1e4},
    {"odin_t", "ODIN T", "The temperature inside ODIN", &ScoreSettings::odinTemperature, 0.01, 1e4},
    {"odin_epsilon", "ODIN ε", "How far ODIN moves each pixel, on a scale of 0 to 1",
     &ScoreSettings::odinEpsilon, 0, 1},
}};

} // namespace oodscope
