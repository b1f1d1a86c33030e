#pragma once

#include "score/fitting.h"

namespace oodscope {

/// Gaussians that share a covariance Σ. The arrays' names start with name(): `means` has a row for each
/// group, and xᵀΣ⁺x = weights[0]·‖x‖² + weights[1]·‖factor·x‖², a form that stays small when there are few
/// images.
struct GaussianModel {
    enum class Groups : std::uint8_t { Labels, Predictions, One };
    enum class Features : std::uint8_t { Raw, Unit };
    enum class Shrinkage : std::uint8_t { WhenScarce, Always };

    Groups groups = Groups::Labels;
    Features features = Features::Raw;
    Shrinkage shrinkage = Shrinkage::WhenScarce;

    /// "raw_class_", "unit_overall_" and so on.
    std::string name() const;
    at::Tensor groupsOf(const OutputBatch& batch) const;
    at::Tensor featuresOf(const OutputBatch& batch) const;
    /// How many of the images each group has.
    at::Tensor countsIn(const Fitting& fitting) const;

    /// Throws InputError when the features do not vary within the groups.
    void fit(const Fitting& fitting, Statistics& statistics) const;
    /// Each image's squared Mahalanobis distance to the mean of the group that is given for it.
    at::Tensor distances(const Statistics& statistics, const OutputBatch& batch,
                         const at::Tensor& toGroups) const;
    at::Tensor distances(const Statistics& statistics, const OutputBatch& batch) const {
        return distances(statistics, batch, groupsOf(batch));
    }
};

} // namespace oodscope
