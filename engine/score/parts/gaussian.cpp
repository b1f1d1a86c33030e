#include "score/parts/gaussian.h"

#include "core/error.h"
#include "score/parts/spectrum.h"

#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/linalg_solve_triangular.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <format>

namespace oodscope {
namespace {

/// Ledoit and Wolf's weight for the identity. `gram` has the covariance's eigenvalues, bar some zeros.
double shrinkageFor(const at::Tensor& gram, double fourthMoment, double images, std::int64_t width) {
    constexpr double least = 1e-3; // Keeps the matrix invertible.
    const auto squares = gram.square().sum().item<double>();
    const auto trace = gram.trace().item<double>();
    const double spread = squares - trace * trace / static_cast<double>(width);
    const double noise = (fourthMoment - squares) / images;
    return spread > 0 ? std::clamp(noise / spread, least, 1 - least) : 1 - least;
}

/// Σ x xᵀ. A fold's is the whole's less that of the few images that it leaves out.
const at::Tensor& secondMoments(const GaussianModel& model, const Fitting& fitting) {
    const auto work = [&](const Fitting&) {
        const auto rowsOf = [&](const OutputBatch& batch) { return model.featuresOf(batch); };
        Statistics moments;
        moments.set("sum",
                    fitting.isFold()
                        ? secondMoments(model, fitting.whole()).sub(scatterOf(fitting.leftOut(), rowsOf))
                        : scatterOf(fitting, rowsOf));
        return moments;
    };
    return fitting.shared(model.features == GaussianModel::Features::Unit ? "unit moments" : "raw moments",
                          work)["sum"];
}

const Statistics& sharedFit(const GaussianModel& model, const Fitting& fitting);

Statistics fitAnew(const GaussianModel& model, const Fitting& fitting) {
    const at::Tensor counts = model.countsIn(fitting);
    const at::Tensor means = at::zeros({counts.size(0), fitting.width()}, at::kDouble);
    fitting.forEach([&](const OutputBatch& batch) {
        means.index_add_(0, model.groupsOf(batch), model.featuresOf(batch));
    });
    means.div_(counts.clamp_min(1).unsqueeze(1));

    // An image alone in its group is that group's mean, and shows nothing of the spread.
    const auto residualsOf = [&](const OutputBatch& batch) {
        const at::Tensor groups = model.groupsOf(batch);
        const at::Tensor inCompany = counts.index_select(0, groups).gt(1).nonzero().squeeze(1);
        return model.featuresOf(batch).sub(means.index_select(0, groups)).index_select(0, inCompany);
    };
    const auto images = counts.mul(counts.gt(1)).sum().item<double>();
    const bool shrinks = model.shrinkage == GaussianModel::Shrinkage::Always || fitting.isScarce();
    // With fewer images than features, RRᵀ is the smaller matrix, and Woodbury's identity inverts by it.
    const at::Tensor rows =
        shrinks && images < static_cast<double>(fitting.width()) ? fitting.map(residualsOf) : at::Tensor();
    const at::Tensor gram =
        (rows.defined()
             ? rows.mm(rows.t())
             : secondMoments(model, fitting).addmm(means.t(), means.mul(counts.unsqueeze(1)), 1, -1))
            .div_(images);
    const auto variance = images > 0 ? gram.trace().item<double>() : 0;
    if (variance <= smallestLength * means.square().sum(1).max().item<double>()) {
        throw InputError("The features of the images to fit on do not vary.");
    }

    Statistics statistics;
    const auto finish = [&](const at::Tensor& factor, double ownWeight, double factorWeight) {
        statistics.set(model.name() + "means", means);
        statistics.set(model.name() + "factor", factor);
        statistics.set(model.name() + "weights", at::tensor({ownWeight, factorWeight}, at::kDouble));
        return statistics;
    };
    if (!shrinks) {
        return finish(spectrumOf(gram).whitener().t(), 0, 1);
    }
    const auto fourthPowers = [&](const OutputBatch& batch) { return lengths(residualsOf(batch)).pow(4); };
    const std::string shrinkageName = model.name() + "shrinkage";
    const double shrinkage =
        fitting.isFold()
            ? sharedFit(model, fitting.whole()).number(shrinkageName)
            : shrinkageFor(gram, fitting.map(fourthPowers).mean().item<double>(), images, fitting.width());
    statistics.set(shrinkageName, shrinkage);
    const double ridge = shrinkage * variance / static_cast<double>(fitting.width());
    gram.mul_(1 - shrinkage).diagonal().add_(ridge);
    const at::Tensor right = rows.defined() ? rows : at::eye(fitting.width(), at::kDouble);
    const at::Tensor factor = at::linalg_solve_triangular(at::linalg_cholesky(gram), right, /*upper=*/false);
    return rows.defined() ? finish(factor, 1 / ridge, -(1 - shrinkage) / (images * ridge))
                          : finish(factor, 0, 1);
}

const Statistics& sharedFit(const GaussianModel& model, const Fitting& fitting) {
    return fitting.shared(std::format("{}{} {}", model.name(), static_cast<int>(model.groups),
                                      static_cast<int>(model.shrinkage)),
                          [&](const Fitting& on) { return fitAnew(model, on); });
}

} // namespace

std::string GaussianModel::name() const {
    return std::string(features == Features::Unit ? "unit_" : "raw_") +
           (groups == Groups::One ? "overall_" : "class_");
}

at::Tensor GaussianModel::groupsOf(const OutputBatch& batch) const {
    return groups == Groups::Labels        ? batch.labels
           : groups == Groups::Predictions ? batch.logits.argmax(1)
                                           : batch.labels.mul(0);
}

at::Tensor GaussianModel::featuresOf(const OutputBatch& batch) const {
    return features == Features::Unit ? unitRows(batch.features) : batch.features;
}

at::Tensor GaussianModel::countsIn(const Fitting& fitting) const {
    const at::Tensor all = fitting.map([&](const OutputBatch& batch) { return groupsOf(batch); });
    return all.bincount({}, groups == Groups::One ? 1 : fitting.classes()).to(at::kDouble);
}

void GaussianModel::fit(const Fitting& fitting, Statistics& statistics) const {
    statistics.include(sharedFit(*this, fitting));
}

at::Tensor GaussianModel::distances(const Statistics& statistics, const OutputBatch& batch,
                                    const at::Tensor& toGroups) const {
    const at::Tensor offsets = featuresOf(batch).sub(statistics[name() + "means"].index_select(0, toGroups));
    const at::Tensor& weights = statistics[name() + "weights"];
    const at::Tensor projected = offsets.mm(statistics[name() + "factor"].t());
    return offsets.square().sum(1).mul(weights[0]).add(projected.square().sum(1).mul(weights[1]));
}

} // namespace oodscope
