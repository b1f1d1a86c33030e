#pragma once

#include "score/fitting.h"

namespace oodscope {

/// Gaussians with one covariance: one for each class, or one for all images.
struct GaussianModel {
    enum class Centres : std::uint8_t { ByClass, One };
    enum class Features : std::uint8_t { Raw, Unit };

    Centres centres = Centres::ByClass;
    Features features = Features::Raw;

    /// Adds PREFIX_whitener and PREFIX_centres, which are whitened; the prefix is "class" or "overall".
    void fit(const Fitting& fitting, Statistics& statistics) const;
    /// The squared Mahalanobis distance to the nearest centre.
    at::Tensor distances(const Statistics& statistics, const OutputBatch& batch) const;
};

} // namespace oodscope
