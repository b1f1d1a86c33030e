#pragma once

#include "core/outputs.h"

#include <span>
#include <string_view>
#include <vector>

namespace oodscope {

/// One image's outputs, with the softmax that most scores share. In double and in logarithms, because a
/// probability near 1 has lost the digits that rank confident images.
struct ScoreInput {
    /// Reuses its memory from image to image. The outputs must be finite and have two classes or more.
    void assign(const ImageOutputs& imageOutputs);

    ImageOutputs outputs;
    std::size_t predicted = 0; ///< The first of the largest logits.
    double logSumExp = 0;      ///< Over all logits.
    double logOdds = 0;        ///< log(p ÷ (1 − p)) of the predicted class.
    std::vector<double> logProbabilities;
};

enum class ScoreNeed : std::uint8_t { Probabilities, TrueLogits, TrainedDecomposition };

struct ScoreMethod {
    std::string_view id;
    std::string_view title;
    std::string_view summary;
    ScoreNeed need = ScoreNeed::Probabilities;
    bool isLogOdds = false;
    /// Higher is always more in-distribution.
    double (*score)(const ScoreInput&) = nullptr;
};

/// log(1 + exp(x)), without overflow or lost digits.
double softplus(double x);

} // namespace oodscope
