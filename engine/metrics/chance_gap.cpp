#include "metrics/chance_gap.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace oodscope {

// Many images do not make the count normal: a thousand answers at 99.99 % are nearly always all right.
bool ChanceGap::isNearlyNormal() const {
    return variance_ > 100;
}

void ChanceGap::add(double confidence) {
    mean_ += confidence;
    variance_ += confidence * (1 - confidence);
    if (isNearlyNormal()) {
        return;
    }
    chances_.push_back(0);
    double oneFewer = 0;
    for (double& chance : chances_) {
        const double before = chance;
        chance = before * (1 - confidence) + oneFewer * confidence;
        oneFewer = before;
    }
    dropTails();
}

void ChanceGap::addRare(double total) {
    mean_ += total;
    variance_ += total;
    if (isNearlyNormal()) {
        return;
    }
    const auto mostRight = static_cast<std::size_t>(total + 10 * std::sqrt(total) + 10);
    std::vector<double> combined(chances_.size() + mostRight);
    double poisson = std::exp(-total);
    for (std::size_t right = 0; right <= mostRight; ++right) {
        for (std::size_t index = 0; index < chances_.size(); ++index) {
            combined[index + right] += poisson * chances_[index];
        }
        poisson *= total / static_cast<double>(right + 1);
    }
    chances_ = std::move(combined);
    dropTails();
}

void ChanceGap::dropTails() {
    const auto matters = [](double chance) { return chance > 1e-18; };
    chances_.erase(std::find_if(chances_.rbegin(), chances_.rend(), matters).base(), chances_.end());
    const auto first = std::ranges::find_if(chances_, matters);
    fewestRight_ += static_cast<std::size_t>(first - chances_.begin());
    chances_.erase(chances_.begin(), first);
}

double ChanceGap::expected() const {
    if (isNearlyNormal()) {
        return std::sqrt(2 * variance_ / std::numbers::pi);
    }
    double gap = 0;
    for (std::size_t index = 0; index < chances_.size(); ++index) {
        gap += chances_[index] * std::abs(static_cast<double>(fewestRight_ + index) - mean_);
    }
    return gap;
}

} // namespace oodscope
