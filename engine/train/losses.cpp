#include "train/losses.h"

#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/zeros_like.h>

#include <cmath>

namespace oodscope {
namespace {

/// The cross-entropy against the last class.
at::Tensor lossOfUnknown(const at::Tensor& extended) {
    return extended.log_softmax(1).select(1, -1).mean().neg();
}

/// KL(Dir(t) ‖ Dir(1)), for each row.
at::Tensor divergenceFromUniform(const at::Tensor& t) {
    const at::Tensor strength = t.sum(1, /*keepdim=*/true);
    return t.sub(1)
        .mul(t.digamma().sub(strength.digamma()))
        .sub(t.lgamma())
        .sum(1)
        .add(strength.squeeze(1).lgamma())
        .sub(std::lgamma(static_cast<double>(t.size(1))));
}

at::Tensor dataLoss(const at::Tensor& alpha, const at::Tensor& truth, EvidenceLoss kind) {
    const at::Tensor strength = alpha.sum(1);
    if (kind == EvidenceLoss::SquaredError) {
        const at::Tensor mean = alpha.div(strength.unsqueeze(1));
        return truth.sub(mean).square().sum(1).add(mean.sub(mean.square()).sum(1).div(strength.add(1)));
    }
    const at::Tensor own = alpha.mul(truth).sum(1);
    return kind == EvidenceLoss::Log ? strength.log().sub(own.log()) : strength.digamma().sub(own.digamma());
}

} // namespace

at::Tensor proserLoss(const at::Tensor& extended, const at::Tensor& labels, const Recipe& recipe) {
    const at::Tensor plain = extended.slice(0, 0, labels.size(0));
    const at::Tensor withoutTruth =
        plain.scatter(1, labels.unsqueeze(1), -std::numeric_limits<double>::infinity());
    const at::Tensor loss =
        at::cross_entropy_loss(plain, labels).add(lossOfUnknown(withoutTruth), recipe.placeholderWeight);
    const at::Tensor mixed = extended.slice(0, labels.size(0));
    return mixed.size(0) == 0 ? loss : loss.add(lossOfUnknown(mixed), recipe.mixWeight);
}

at::Tensor evidentialLoss(const at::Tensor& logAlpha, const at::Tensor& labels, const Recipe& recipe,
                          double epochsDone) {
    // The log-gamma terms cancel, so they need double.
    const at::Tensor alpha = logAlpha.to(at::kDouble).exp();
    const at::Tensor truth = at::zeros_like(alpha).scatter_(1, labels.unsqueeze(1), 1);
    const at::Tensor misleading = alpha.scatter(1, labels.unsqueeze(1), 1);
    return dataLoss(alpha, truth, recipe.evidenceLoss)
        .add(divergenceFromUniform(misleading), std::min(1.0, epochsDone / recipe.annealingEpochs))
        .mean()
        .to(at::kFloat);
}

} // namespace oodscope
