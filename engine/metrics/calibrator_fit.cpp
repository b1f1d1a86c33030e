#include "metrics/calibrator_fit.h"

#include "core/box_row.h"

#include <algorithm>
#include <utility>

namespace oodscope {
namespace {

struct Sample {
    double value = 0;
    double target = 0;
};

// Platt, "Probabilistic Outputs for Support Vector Machines", 1999.
std::vector<Sample> samplesOf(std::span<const JudgedBox> boxes) {
    const auto right = static_cast<double>(std::ranges::count(boxes, true, &JudgedBox::isRight));
    const double wrong = static_cast<double>(boxes.size()) - right;
    std::vector<Sample> samples(boxes.size());
    std::ranges::transform(boxes, samples.begin(), [&](const JudgedBox& box) {
        return Sample{box.confidence, box.isRight ? (right + 1) / (right + 2) : 1 / (wrong + 2)};
    });
    return samples;
}

struct Slope {
    double first = 0;
    double second = 0;
};

/// Where a convex function is least in a range: Newton's steps, or halving where they would leave it.
double leastIn(double low, double high, double start, const auto& slopeAt) {
    double place = start;
    for (int step = 0; step < 100; ++step) {
        const Slope slope = slopeAt(place);
        (slope.first > 0 ? high : low) = place;
        const double newton = place - slope.first / slope.second;
        const double next = newton >= low && newton <= high ? newton : (low + high) / 2;
        if (std::abs(next - std::exchange(place, next)) < 1e-9) {
            break;
        }
    }
    return place;
}

/// The cross-entropy's derivatives by the slope and the bias.
struct Derivatives {
    Slope bySlope;
    Slope byBias;
    double mixed = 0;
};

Derivatives derivativesAt(const BoxCalibrator& line, std::span<const Sample> samples) {
    Derivatives sums;
    for (const auto& [logOdds, target] : samples) {
        const double p = probabilityOf(line.slope * logOdds + line.bias);
        const double curvature = p * (1 - p);
        sums.bySlope.first += (p - target) * logOdds;
        sums.bySlope.second += curvature * logOdds * logOdds;
        sums.byBias.first += p - target;
        sums.byBias.second += curvature;
        sums.mixed += curvature * logOdds;
    }
    return sums;
}

BoxCalibrator fitLine(CalibratorKind kind, std::vector<Sample> samples) {
    for (Sample& sample : samples) {
        sample.value = boundedLogOdds(sample.value);
    }
    // The slope stays positive, or the worst boxes would come first.
    constexpr double flattest = 0.01;
    constexpr double steepest = 100;
    constexpr double farthestBias = 2000;
    BoxCalibrator line{.kind = kind};
    const auto atSlope = [&](double slope) {
        line.slope = slope;
        if (kind == CalibratorKind::Temperature) {
            return derivativesAt(line, samples).bySlope;
        }
        line.bias = leastIn(-farthestBias, farthestBias, line.bias, [&](double bias) {
            return derivativesAt({.slope = slope, .bias = bias}, samples).byBias;
        });
        const Derivatives here = derivativesAt(line, samples);
        return Slope{here.bySlope.first, here.bySlope.second - here.mixed * here.mixed / here.byBias.second};
    };
    atSlope(leastIn(flattest, steepest, 1, atSlope));
    return line;
}

// Pool-adjacent-violators, with a point at each pool's centre in place of a step (Oron and Flournoy,
// "Centered Isotonic Regression", 2017). Steps would tie boxes, and ties cost AP.
BoxCalibrator fitIsotonic(std::vector<Sample> samples) {
    struct Pool {
        double count = 0;
        Sample sums;

        double target() const { return sums.target / count; }
    };
    // Equal scores come in falling order of target, so that they share a pool.
    std::ranges::sort(samples, {},
                      [](const Sample& sample) { return std::pair(sample.value, -sample.target); });
    std::vector<Pool> pools;
    for (const Sample& sample : samples) {
        Pool pool{1, sample};
        for (; !pools.empty() && pools.back().target() >= pool.target() - 1e-12; pools.pop_back()) {
            const Pool& before = pools.back();
            pool = {pool.count + before.count,
                    {pool.sums.value + before.sums.value, pool.sums.target + before.sums.target}};
        }
        pools.push_back(pool);
    }
    BoxCalibrator curve{.kind = CalibratorKind::Isotonic, .scores = {0}, .confidences = {0}};
    for (const Pool& pool : pools) {
        constexpr double leastGap = 1e-9;
        const double centre = std::clamp(pool.sums.value / pool.count, leastGap, 1 - leastGap);
        if (centre > curve.scores.back()) {
            curve.scores.push_back(centre);
            curve.confidences.push_back(pool.target());
        }
    }
    curve.scores.push_back(1);
    curve.confidences.push_back(1);
    return curve;
}

} // namespace

BoxCalibrator fitCalibrator(CalibratorKind kind, std::span<const JudgedBox> boxes) {
    return kind == CalibratorKind::None       ? BoxCalibrator()
           : kind == CalibratorKind::Isotonic ? fitIsotonic(samplesOf(boxes))
                                              : fitLine(kind, samplesOf(boxes));
}

} // namespace oodscope
