// Snow, frost and fog. Each is drawn in grey on a layer of modest size, which is then laid over the picture.
#include "images/corruptions/kinds.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace oodscope::images {
namespace {

/// For a small picture it is finer than the picture, so that thin lines come out faint and not as blocks.
cv::Mat blankLayer(const cv::Mat& pixels) {
    return cv::Mat::zeros(withSideBetween(pixels.size() * 2, 32, 448), CV_8U);
}

void overlay(cv::Mat& pixels, double kept, const cv::Mat& layer, const cv::Scalar& weights) {
    cv::Mat added = resized(layer, pixels.size());
    if (pixels.channels() == 1) {
        added *= weights[1];
    } else {
        cv::cvtColor(added, added, cv::COLOR_GRAY2RGB);
        cv::multiply(added, weights, added);
    }
    cv::addWeighted(pixels, kept, added, 1, 0, pixels);
}

/// Smooth noise at ever finer scales, each `decay` times weaker than the last, from black to white.
cv::Mat clouds(cv::Size size, double decay, cv::RNG& random) {
    cv::Mat sum = cv::Mat::zeros(size, CV_32F);
    double strength = 1;
    for (int cells = 3; cells == 3 || cells < sideOf(size); cells *= 2) {
        cv::Mat grid(withSideBetween(size, cells, cells), CV_32F);
        random.fill(grid, cv::RNG::UNIFORM, -strength, strength);
        cv::resize(grid, grid, size, 0, 0, cv::INTER_CUBIC);
        sum += grid;
        strength /= decay;
    }
    cv::Mat levels;
    cv::normalize(sum, levels, 0, 255, cv::NORM_MINMAX, CV_8U);
    return levels;
}

struct Stroke {
    cv::Point2d start;
    double angle = 0;
    double length = 0;

    cv::Point2d at(double share) const {
        return start + share * length * cv::Point2d(std::cos(angle), std::sin(angle));
    }

    void draw(cv::Mat& layer, double level, int thickness = 1) const {
        constexpr int fractionBits = 4;
        cv::line(layer, cv::Point(start * (1 << fractionBits)), cv::Point(at(1) * (1 << fractionBits)), level,
                 thickness, cv::LINE_AA, fractionBits);
    }
};

cv::Point2d anywhereOn(const cv::Mat& layer, cv::RNG& random) {
    const double x = random.uniform(0.0, 1.0) * layer.cols;
    return {x, random.uniform(0.0, 1.0) * layer.rows};
}

/// Ice grows as a stem with branches at 60° to either side, which branch in turn while there is room.
void growCrystal(cv::Mat& layer, const Stroke& stem, double level, cv::RNG& random) {
    constexpr double leastGap = 4;
    constexpr int mostPairs = 9;
    const int pairs = std::min(mostPairs, static_cast<int>(stem.length / leastGap) - 1);
    for (int pair = 1; pair <= pairs; ++pair) {
        for (const double side : {-1, 1}) {
            const double place = (pair + random.uniform(-0.4, 0.4)) / (pairs + 1);
            const Stroke branch{stem.at(place), stem.angle + side * CV_PI / 3 + random.gaussian(0.1),
                                stem.length * (1.1 - place) * random.uniform(0.15, 0.4)};
            growCrystal(layer, branch, level * 0.85, random);
        }
    }
    stem.draw(layer, level);
}

} // namespace

// Flakes that fall within 45° of the vertical, in whitened air.
void withSnow(cv::Mat& pixels, Dose& dose) {
    cv::RNG& random = dose.random;
    cv::Mat layer = blankLayer(pixels);
    const double scale = sideOf(layer.size()) / dose.side;
    const double wind = random.uniform(CV_PI / 4, 3 * CV_PI / 4);
    const double length = scale * dose.length({1.5, 2, 2.5, 3.2, 4}, {6, 8, 10, 13, 16});
    const double width = scale * dose.length({0.4, 0.4, 0.4, 0.4, 0.4}, {0.8, 0.9, 1, 1.1, 1.2});
    for (int flakes = cvRound(dose.amount({10, 18, 26, 34, 42}, {350, 500, 600, 700, 800})); flakes > 0;
         --flakes) {
        const double nearness = random.uniform(0.4, 1.0);
        const Stroke flake{anywhereOn(layer, random), wind + random.gaussian(0.08), length * nearness};
        flake.draw(layer, 210 * nearness, std::max(1, cvRound(width * nearness)));
    }
    gaussianBlur(layer, width / 2);

    cv::Mat whitened;
    pixels.convertTo(whitened, CV_8U, 1.5, 128);
    const double veil = dose.amount({0.05, 0.09, 0.13, 0.17, 0.2}, {0.18, 0.25, 0.32, 0.39, 0.45});
    cv::addWeighted(pixels, 1 - veil, whitened, veil, 0, pixels);
    overlay(pixels, 1, layer, cv::Scalar::all(1));
}

// Crystals on an unevenly misted pane.
void withFrost(cv::Mat& pixels, Dose& dose) {
    constexpr int crystals = 36;
    cv::RNG& random = dose.random;
    cv::Mat layer = blankLayer(pixels);
    const double side = sideOf(layer.size());
    for (int crystal = 0; crystal < crystals; ++crystal) {
        const Stroke stem{anywhereOn(layer, random), random.uniform(0.0, 2 * CV_PI),
                          side * random.uniform(0.12, 0.4)};
        growCrystal(layer, stem, random.uniform(110.0, 255.0), random);
    }
    cv::addWeighted(layer, 0.5, clouds(layer.size(), 1.25, random), 0.6, 45, layer);

    const cv::Scalar iceBlue(0.86, 0.95, 1);
    overlay(pixels, dose.amount({1, 0.95, 0.9, 0.83, 0.75}, {0.95, 0.82, 0.72, 0.63, 0.55}), layer,
            iceBlue * dose.amount({0.2, 0.3, 0.4, 0.47, 0.55}, {0.38, 0.53, 0.66, 0.78, 0.9}));
}

// Clouds of this many times the picture's own light.
void withFog(cv::Mat& pixels, Dose& dose) {
    const double density = dose.amount({0.2, 0.5, 0.75, 1, 1.5}, {1.2, 1.7, 2.2, 2.6, 3});
    const double decay = dose.amount({3, 2.8, 2.5, 2, 1.75}, {2, 1.9, 1.7, 1.5, 1.4});
    overlay(pixels, 1 / (1 + density), clouds(Dose::grainOf(pixels), decay, dose.random),
            cv::Scalar::all(density / (1 + density)));
}

} // namespace oodscope::images
