#include "score/decomposition.h"

#include <cmath>

namespace oodscope {

std::optional<Quotient> Quotient::of(const ImageOutputs& outputs) {
    if (!outputs.g.empty()) {
        return Quotient(outputs, outputs.g.front());
    }
    if (outputs.features.empty()) {
        return std::nullopt;
    }
    double squaredLength = 0;
    for (const double feature : outputs.features) {
        squaredLength += feature * feature;
    }
    // A zero feature has no length to take out, so its logits stay whole.
    return Quotient(outputs, squaredLength > 0 ? 1 / std::sqrt(squaredLength) : 1);
}

double Quotient::h(std::size_t classIndex) const {
    return outputs_.h.empty() ? outputs_.logits[classIndex] * g_ : outputs_.h[classIndex];
}

} // namespace oodscope
