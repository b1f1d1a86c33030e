#pragma once

#include "core/outputs.h"

#include <vector>

namespace oodscope {

/// One image's outputs, with the softmax that most scores share. In double and in logarithms, because a
/// probability near 1 has lost the digits that rank confident images.
struct ScoreInput {
    /// Reuses its memory from image to image. The outputs must be finite. With no logits, only `outputs` is
    /// set.
    void assign(const ImageOutputs& imageOutputs);

    /// The predicted class's probability at a temperature.
    double confidenceAt(double temperature) const;

    ImageOutputs outputs;
    std::size_t predicted = 0; ///< The first of the largest logits.
    double logSumExp = 0;      ///< Over all logits.
    double logOdds = 0;        ///< log(p ÷ (1 − p)) of the predicted class.
    std::vector<double> logProbabilities;
    std::vector<double> probabilities;
};

/// log(1 + exp(x)), without overflow or lost digits.
double softplus(double x);

} // namespace oodscope
