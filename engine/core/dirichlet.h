#pragma once

#include <cmath>
#include <span>

namespace oodscope {

/// Reads an evidential head's logits, which are log α. The beliefs and the uncertainty add up to 1.
class Dirichlet {
public:
    explicit Dirichlet(std::span<const float> logits) : classes_(static_cast<double>(logits.size())) {
        for (const double logit : logits) {
            strength_ += std::exp(logit);
        }
    }

    static double evidence(double logit) { return std::expm1(logit); }
    double belief(double logit) const { return evidence(logit) / strength_; }
    double uncertainty() const { return classes_ / strength_; }

private:
    double classes_;
    double strength_ = 0;
};

} // namespace oodscope
