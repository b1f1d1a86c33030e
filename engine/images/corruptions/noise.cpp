#include "images/corruptions/kinds.h"

#include <random>
#include <span>

namespace oodscope::images {
namespace {

std::span<std::uint8_t> levelsOf(cv::Mat& pixels) {
    return {pixels.data, pixels.total() * pixels.elemSize()};
}

} // namespace

void withGaussianNoise(cv::Mat& pixels, Dose& dose) {
    addGaussianNoise(pixels, dose.amount({0.04, 0.06, 0.08, 0.09, 0.1}, {0.08, 0.12, 0.18, 0.26, 0.38}),
                     dose.random);
}

// Light comes in photons, and white is only this many of them.
void withShotNoise(cv::Mat& pixels, Dose& dose) {
    const double photonsPerLevel = dose.amount({500, 250, 100, 75, 50}, {60, 25, 12, 5, 3}) / 255;
    std::vector<std::poisson_distribution<int>> photons;
    photons.reserve(255);
    for (int level = 1; level <= 255; ++level) {
        photons.emplace_back(level * photonsPerLevel);
    }
    std::mt19937 random(dose.random.next());
    for (std::uint8_t& level : levelsOf(pixels)) {
        if (level > 0) {
            level = cv::saturate_cast<std::uint8_t>(photons[level - 1](random) / photonsPerLevel);
        }
    }
}

void withImpulseNoise(cv::Mat& pixels, Dose& dose) {
    const double share = dose.amount({0.01, 0.02, 0.03, 0.05, 0.07}, {0.03, 0.06, 0.09, 0.17, 0.27});
    for (std::uint8_t& level : levelsOf(pixels)) {
        const double draw = dose.random.uniform(0.0, 1.0);
        level = draw < share / 2 ? 0 : draw >= 1 - share / 2 ? 255 : level;
    }
}

} // namespace oodscope::images
