#include "audit/linear_head.h"

#include "audit/point_tensor.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/cholesky_solve.h>
#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

namespace oodscope {
namespace {

constexpr std::array shrinkages{0.01, 0.1, 0.5, 0.9};
constexpr std::size_t mostInnerPoints = 1000;
/// Added to the logit of a class that a head has never seen.
constexpr double unseenLogit = -30;

/// All that a discriminant needs of some points. Those of several folds add up.
struct Sums {
    at::Tensor counts;
    at::Tensor byClass;
    at::Tensor products;

    Sums plus(const Sums& other, int times) const {
        return {counts.add(other.counts, times), byClass.add(other.byClass, times),
                products.add(other.products, times)};
    }
};

Sums sumsOf(const LabelledPoints& fold, std::int64_t classes, const JobControl& control) {
    const auto width = static_cast<std::int64_t>(fold.points.dimensions);
    const at::Tensor labels = at::tensor(fold.labels, at::kLong);
    Sums sums{labels.bincount({}, classes).to(at::kDouble), at::zeros({classes, width}, at::kDouble),
              at::zeros({width, width}, at::kDouble)};
    for (std::size_t first = 0; first < fold.points.size(); first += pointsPerBlock) {
        control.reach(first, fold.points.size());
        const at::Tensor block = blockOf(fold.points, first, pointsPerBlock).to(at::kDouble);
        sums.byClass.index_add_(0, labels.narrow(0, static_cast<std::int64_t>(first), block.size(0)), block);
        sums.products.addmm_(block.t(), block);
    }
    return sums;
}

struct Discriminant {
    at::Tensor weights;
    at::Tensor biases;
    at::Tensor logPriors; ///< Kept apart, since the scale does not apply to them.

    Discriminant(const Sums& sums, double shrinkage) {
        const at::Tensor isSeen = sums.counts.gt(0.5);
        const double total = std::max(sums.counts.sum().item<double>(), 1.0);
        const at::Tensor centre = sums.byClass.sum(0).div(total);
        const at::Tensor means = sums.byClass.div(sums.counts.clamp_min(1).unsqueeze(1));
        at::Tensor covariance = sums.products.addmm(means.t(), sums.byClass, 1, -1).div_(total);
        const double variance = std::max(covariance.diagonal().mean().item<double>(), 1e-9);
        covariance.mul_(1 - shrinkage).diagonal().add_(shrinkage * variance);
        const at::Tensor offsets = means.sub(centre).mul(isSeen.unsqueeze(1));
        weights = at::cholesky_solve(offsets.t(), at::linalg_cholesky(covariance)).t();
        biases = weights.mul(offsets.mul(0.5).add(centre)).sum(1).neg();
        // An unseen class follows the mean of the seen ones from far below, and so never wins.
        const at::Tensor meanOfSeen = isSeen.to(at::kDouble).div(isSeen.sum().clamp_min(1));
        weights = weights.where(isSeen.unsqueeze(1), meanOfSeen.matmul(weights));
        biases = biases.where(isSeen, meanOfSeen.dot(biases));
        logPriors = sums.counts.div(total).log().where(isSeen, unseenLogit);
    }
};

/// What inner heads made of points that they had not seen.
struct Trial {
    std::vector<at::Tensor> logits;
    std::vector<at::Tensor> logPriors;
    std::vector<at::Tensor> labels;

    void add(const Discriminant& head, const LabelledPoints& fold) {
        const at::Tensor features = blockOf(fold.points, 0, mostInnerPoints).to(at::kDouble);
        const at::Tensor given = at::tensor(fold.labels, at::kLong).narrow(0, 0, features.size(0));
        const at::Tensor known = head.logPriors.index_select(0, given).gt(unseenLogit).nonzero().flatten();
        logits.push_back(head.biases.addmm(features.index_select(0, known), head.weights.t()).to(at::kFloat));
        logPriors.push_back(head.logPriors.to(at::kFloat).expand_as(logits.back()));
        labels.push_back(given.index_select(0, known));
    }

    /// The scale with the least log loss, and that loss.
    std::pair<double, double> bestScale() const {
        const at::Tensor all = at::cat(logits);
        const at::Tensor priors = at::cat(logPriors);
        const at::Tensor given = at::cat(labels).unsqueeze(1);
        // With no mistake the scale would grow without end, so one image's worth of doubt is spread over all.
        const double doubt = 1 / static_cast<double>(all.size(0) + 2);
        const at::Tensor targets = priors.exp().mul(doubt).scatter_(1, given, 1 - doubt, "add");
        const auto logProbabilities = [&](double scale) { return priors.add(all, scale).log_softmax(1); };
        double low = 1e-8;
        double high = 10;
        for (int step = 0; step < 14; ++step) {
            const double middle = std::sqrt(low * high);
            const auto slope = logProbabilities(middle).exp_().sub_(targets).mul_(all).sum().item<double>();
            (slope >= 0 ? high : low) = middle;
        }
        return {high, -logProbabilities(high).mul_(targets).sum().item<double>()};
    }
};

std::vector<float> floatsOf(const at::Tensor& tensor) {
    const at::Tensor values = tensor.to(at::kFloat).contiguous();
    return {values.data_ptr<float>(), values.data_ptr<float>() + values.numel()};
}

} // namespace

std::vector<float> LinearHead::logitsOf(const Points& points, std::size_t first, std::size_t count) const {
    // They are only read.
    const at::Tensor matrix =
        at::from_blob(const_cast<float*>(weights.data()),
                      {std::ssize(biases), static_cast<std::int64_t>(points.dimensions)});
    return floatsOf(at::tensor(biases, at::kFloat).addmm(blockOf(points, first, count), matrix.t()));
}

std::array<LinearHead, headFolds> crossValidateHeads(const std::array<LabelledPoints, headFolds>& folds,
                                                     std::size_t classes, const JobControl& control) {
    std::vector<Sums> sums;
    sums.reserve(headFolds);
    for (const LabelledPoints& fold : folds) {
        const double done = 0.5 * static_cast<double>(sums.size()) / headFolds;
        sums.push_back(
            sumsOf(fold, static_cast<std::int64_t>(classes), control.part(done, done + 0.5 / headFolds)));
    }
    std::array<LinearHead, headFolds> heads;
    for (std::size_t outer = 0; outer < headFolds; ++outer) {
        Sums others = sums[(outer + 1) % headFolds];
        for (std::size_t step = 2; step < headFolds; ++step) {
            others = others.plus(sums[(outer + step) % headFolds], 1);
        }
        LinearHead& head = heads[outer];
        double leastLoss = HUGE_VAL;
        for (const double shrinkage : shrinkages) {
            Trial trial;
            for (std::size_t step = 1; step < headFolds; ++step) {
                control.part(0.5, 1).reach(outer, headFolds);
                const std::size_t inner = (outer + step) % headFolds;
                trial.add({others.plus(sums[inner], -1), shrinkage}, folds[inner]);
            }
            if (const auto [scale, loss] = trial.bestScale(); loss <= leastLoss) {
                leastLoss = loss;
                head.shrinkage = shrinkage;
                head.scale = scale;
            }
        }
        const Discriminant fitted(others, head.shrinkage);
        head.weights = floatsOf(fitted.weights.mul(head.scale));
        head.biases = floatsOf(fitted.logPriors.add(fitted.biases, head.scale));
    }
    return heads;
}

} // namespace oodscope
