#pragma once

#include <cstddef>
#include <vector>

namespace oodscope {

/// How far the number of right answers strays from the sum of their confidences by chance alone, when each
/// answer is right with exactly the probability that it claims.
class ChanceGap {
public:
    void add(double confidence);
    /// Many answers whose confidences are each under 1 % and sum to `total`, as one Poisson count.
    void addRare(double total);
    /// The expected absolute difference: exact for a small variance, and within 0.1 % for a large one.
    double expected() const;

private:
    bool isNearlyNormal() const;
    void dropTails();

    double mean_ = 0;
    double variance_ = 0;
    /// The chance of exactly `fewestRight_ + index` right answers, without the negligible tails.
    std::vector<double> chances_{1};
    std::size_t fewestRight_ = 0;
};

} // namespace oodscope
