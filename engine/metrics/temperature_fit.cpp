#include "metrics/temperature_fit.h"

#include "core/error.h"
#include "core/temperature.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>

// NLL is convex in the sharpness β = 1/T, and its derivatives there are the cumulants of the logits under the
// softmax. One pass gives three of them, which is what Halley's method needs.
namespace oodscope {
namespace {

struct Derivatives {
    double first = 0;
    double second = 0;
    double third = 0;
    std::size_t rows = 0;
    std::size_t mistakes = 0; ///< Rows where another logit is above the label's.
    std::size_t unequal = 0;  ///< Rows whose logits are not all the same.

    Derivatives& operator+=(const Derivatives& other) {
        first += other.first;
        second += other.second;
        third += other.third;
        rows += other.rows;
        mistakes += other.mistakes;
        unequal += other.unequal;
        return *this;
    }
};

using ByFold = std::array<Derivatives, temperatureFolds>;

Derivatives derivativesOf(const LabelledLogits& row, double sharpness) {
    const auto [bottom, top] = std::ranges::minmax(row.logits);
    std::array<double, 4> moments{};
    for (const double logit : row.logits) {
        const double below = logit - top;
        double term = std::exp(sharpness * below);
        for (double& moment : moments) {
            moment += term;
            term *= below;
        }
    }
    const double mean = moments[1] / moments[0];
    const double variance = moments[2] / moments[0] - mean * mean;
    const double own = row.logits[static_cast<std::size_t>(row.label)];
    return {.first = mean + (top - own),
            .second = variance,
            .third = moments[3] / moments[0] - mean * (3 * variance + mean * mean),
            .rows = 1,
            .mistakes = own < top ? 1U : 0U,
            .unequal = bottom < top ? 1U : 0U};
}

ByFold derivativesOf(std::span<const LabelledLogits> rows, double sharpness, const std::stop_token& stop) {
    ByFold folds;
    for (const LabelledLogits& row : rows) {
        throwIfStopped(stop);
        folds.at(row.fold) += derivativesOf(row, sharpness);
    }
    return folds;
}

Derivatives sumWithout(const ByFold& folds, std::optional<std::size_t> leftOut) {
    Derivatives sum;
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
        if (fold != leftOut) {
            sum += folds[fold];
        }
    }
    return sum;
}

/// The best temperature, from a sharpness and the derivatives there.
double minimise(double sharpness, Derivatives at, const std::function<Derivatives(double)>& evaluate) {
    if (at.unequal == 0) {
        return 1;
    }
    if (at.mistakes == 0) {
        return Temperature::least;
    }
    constexpr double bluntest = 1 / Temperature::most;
    constexpr double sharpest = 1 / Temperature::least;
    // The bracket starts outside the range, so that a step may land on a bound and try it.
    double low = bluntest / 2;
    double high = sharpest * 2;
    while (high > low * (1 + 1e-9)) {
        if (std::isnan(at.first)) {
            throw std::invalid_argument("a logit is not finite");
        }
        if (sharpness == bluntest && at.first >= 0) {
            return Temperature::most;
        }
        if (sharpness == sharpest && at.first <= 0) {
            return Temperature::least;
        }
        (at.first > 0 ? high : low) = sharpness;
        const double newton = -at.first / at.second;
        const double bend = newton * at.third / at.second;
        const double step = newton / (1 + bend / 2);
        // The error left is about the cube of these, so a large set's folds need no pass of their own.
        if (std::abs(step) < 0.01 * sharpness && std::abs(bend) < 0.02) {
            sharpness += step;
            break;
        }
        const double next = sharpness + step;
        const bool isSound = std::abs(bend) < 1.5 && low < next && next < high;
        sharpness = std::clamp(isSound ? next : std::sqrt(low * high), bluntest, sharpest);
        at = evaluate(sharpness);
    }
    return std::clamp(1 / sharpness, Temperature::least, Temperature::most);
}

} // namespace

FoldTemperatures fitTemperatures(std::span<const LabelledLogits> rows, const std::stop_token& stop) {
    const auto fit = [&](std::optional<std::size_t> leftOut, double start, const ByFold& there) {
        return minimise(start, sumWithout(there, leftOut), [&](double sharpness) {
            return sumWithout(derivativesOf(rows, sharpness, stop), leftOut);
        });
    };
    FoldTemperatures fitted{.onAll = fit(std::nullopt, 1, derivativesOf(rows, 1, stop))};
    const ByFold there = derivativesOf(rows, 1 / fitted.onAll, stop);
    for (std::size_t fold = 0; fold < temperatureFolds; ++fold) {
        if (there[fold].rows < rows.size()) {
            fitted.without[fold] = fit(fold, 1 / fitted.onAll, there);
        }
    }
    return fitted;
}

} // namespace oodscope
