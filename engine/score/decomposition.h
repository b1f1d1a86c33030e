#pragma once

#include "core/outputs.h"

#include <optional>

namespace oodscope {

/// A logit as h ÷ g: a DeConf head's own terms, or for a linear one h = z/‖f‖ and g = 1/‖f‖.
class Quotient {
public:
    /// None for a model with no features.
    static std::optional<Quotient> of(const ImageOutputs& outputs);

    double g() const { return g_; }
    double h(std::size_t classIndex) const;

private:
    Quotient(const ImageOutputs& outputs, double divisor) : outputs_(outputs), g_(divisor) {}

    ImageOutputs outputs_;
    double g_;
};

} // namespace oodscope
