#pragma once

#include "core/score_info.h"
#include "core/score_settings.h"
#include "score/score_input.h"

#include <ATen/core/ATen_fwd.h>

#include <array>
#include <string_view>

namespace oodscope {

class Fitting;
struct Pool;
struct OutputBatch;
struct PoolScores;
class Statistics;

struct ScoreNeeds {
    bool classes = true;
    bool trueLogits = false;
    bool features = false;
    bool nonNegativeFeatures = false;
    bool lastLayer = false;
    bool trainedDecomposition = false;
    bool placeholders = false;
    bool evidence = false;
    bool boxes = false;
    bool gradient = false;
    bool referenceImages = false; ///< Fit images, or else id images.
};

/// How a Fitted score works. Its value is made in two steps, so that what `measure` gives for images that the
/// statistics have not seen can be used to calibrate `combine`.
struct FittedSteps {
    /// Throws an InputError, with a sentence, when the images cannot support the score.
    void (*fit)(const Fitting&, Statistics&) = nullptr;
    /// A number for each image; with `combine`, a row of them.
    at::Tensor (*measure)(const Statistics&, const OutputBatch&, const ScoreSettings&) = nullptr;
    /// Optional. It is given the out-of-fold measures of all the reference images.
    void (*calibrate)(Statistics&, const at::Tensor& measures) = nullptr;
    at::Tensor (*combine)(const Statistics&, const at::Tensor& measures) = nullptr;
    std::size_t leastImages = 10; ///< Different ones, when it needs reference images.
};

/// How a Perturbing score moves its input, before ScoreMethod::score reads the new outputs.
struct PerturbingSteps {
    /// A number for each image, which the step raises.
    at::Tensor (*objective)(const OutputBatch&, const ScoreSettings&) = nullptr;
    /// The step sizes in 0..1 pixel units. Of several, the one with the highest mean score on ID is taken.
    std::vector<double> (*stepSizes)(const ScoreSettings&) = nullptr;
};

/// Higher is always more in-distribution.
struct ScoreMethod {
    std::string_view id;
    std::string_view title;
    std::string_view summary;
    ScoreNeeds needs;
    std::array<std::string_view, 2> parameters; ///< Keys of ScoreParameters; empty where there are fewer.
    bool isLogOdds = false;
    /// Adding one number to all logits changes it.
    bool readsLogitLevel = false;

    /// A Fitted score that has this too falls back on it where it has no statistics.
    double (*score)(const ScoreInput&, const ScoreSettings&) = nullptr;
    FittedSteps fitted;
    PoolScores (*pooled)(const Pool&) = nullptr;
    PerturbingSteps perturbing;

    constexpr ScoreKind kind() const {
        return fitted.fit != nullptr             ? ScoreKind::Fitted
               : pooled != nullptr               ? ScoreKind::Pooled
               : perturbing.objective != nullptr ? ScoreKind::Perturbing
                                                 : ScoreKind::Direct;
    }
};

} // namespace oodscope
