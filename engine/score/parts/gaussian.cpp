#include "score/parts/gaussian.h"

#include "core/error.h"
#include "score/parts/spectrum.h"

#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/linalg_solve_triangular.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <format>

namespace oodscope {
namespace {

std::string nameOf(const GaussianModel& model, const char* array) {
    return (model.centres == GaussianModel::Centres::ByClass ? "class_" : "overall_") + std::string(array);
}

at::Tensor featuresOf(const GaussianModel& model, const OutputBatch& batch) {
    return model.features == GaussianModel::Features::Unit ? unitRows(batch.features) : batch.features;
}

/// An image alone in its class is that class's mean, and shows nothing of the spread.
void checkClasses(const at::Tensor& counts, Statistics& statistics) {
    const auto images = counts.sum().item<std::int64_t>();
    const auto alone = counts.eq(1).sum().item<std::int64_t>();
    if (alone * 10 > images) {
        throw InputError(std::format("It needs two images or more of nearly every class, and {} of the {} "
                                     "images to fit on are alone in theirs.",
                                     alone, images));
    }
    if (const auto missing = counts.eq(0).sum().item<std::int64_t>(); missing > 0) {
        statistics.addNote(std::format("{} of the {} classes have no image there, and count as unfamiliar.",
                                       missing, counts.size(0)));
    }
}

/// Ledoit and Wolf's weight for the identity, from the covariance and the mean of ‖x‖⁴.
double shrinkageFor(const at::Tensor& covariance, double fourthMoment, std::int64_t images) {
    constexpr double least = 1e-4; // Keeps the matrix invertible.
    const auto squares = covariance.square().sum().item<double>();
    const auto trace = covariance.trace().item<double>();
    const double spread = squares - trace * trace / static_cast<double>(covariance.size(0));
    const double noise = (fourthMoment - squares) / static_cast<double>(images);
    return spread > 0 ? std::clamp(noise / spread, least, 1.0) : 1;
}

at::Tensor shrunkWhitener(at::Tensor covariance, double shrinkage) {
    const at::Tensor meanVariance = covariance.diagonal().mean();
    covariance.mul_(1 - shrinkage).diagonal().add_(meanVariance.mul(shrinkage));
    return at::linalg_solve_triangular(at::linalg_cholesky(covariance, /*upper=*/true),
                                       at::eye(covariance.size(0), at::kDouble), /*upper=*/true);
}

const Statistics& sharedFit(const GaussianModel& model, const Fitting& fitting);

Statistics fitAnew(const GaussianModel& model, const Fitting& fitting) {
    const bool byClass = model.centres == GaussianModel::Centres::ByClass;
    const auto groupOf = [&](const OutputBatch& batch) {
        return byClass ? batch.labels : batch.labels.mul(0);
    };
    const std::int64_t groups = byClass ? fitting.classes() : 1;
    const at::Tensor counts = fitting.map(groupOf).bincount({}, groups);
    Statistics statistics;
    if (byClass && !fitting.isFold()) {
        checkClasses(counts, statistics);
    }
    const at::Tensor means = at::zeros({groups, fitting.width()}, at::kDouble);
    fitting.forEach(
        [&](const OutputBatch& batch) { means.index_add_(0, groupOf(batch), featuresOf(model, batch)); });
    means.div_(counts.clamp_min(1).unsqueeze(1));

    const auto centred = [&](const OutputBatch& batch) {
        return featuresOf(model, batch).sub(means.index_select(0, groupOf(batch)));
    };
    const at::Tensor covariance = scatterOf(fitting, centred).div_(fitting.count());
    if (covariance.trace().item<double>() <= smallestLength * smallestLength) {
        throw InputError("The features of the images to fit on do not vary.");
    }
    at::Tensor whitener;
    if (fitting.isScarce()) {
        const std::string name = nameOf(model, "shrinkage");
        const auto fourthPower = [&](const OutputBatch& batch) { return lengths(centred(batch)).pow(4); };
        const double shrinkage =
            fitting.isFold()
                ? sharedFit(model, fitting.whole()).number(name)
                : shrinkageFor(covariance, fitting.mean(fourthPower).item<double>(), fitting.count());
        statistics.set(name, shrinkage);
        if (byClass) {
            statistics.addNote(std::format("The covariance is shrunk by {:.2g}.", shrinkage));
        }
        whitener = shrunkWhitener(covariance, shrinkage);
    } else {
        whitener = spectrumOf(covariance).whitener();
    }
    statistics.set(nameOf(model, "whitener"), whitener);
    statistics.set(nameOf(model, "centres"), means.index_select(0, counts.nonzero().squeeze(1)).mm(whitener));
    return statistics;
}

const Statistics& sharedFit(const GaussianModel& model, const Fitting& fitting) {
    return fitting.shared(nameOf(model, model.features == GaussianModel::Features::Unit ? "unit" : "raw"),
                          [&](const Fitting& on) { return fitAnew(model, on); });
}

} // namespace

void GaussianModel::fit(const Fitting& fitting, Statistics& statistics) const {
    statistics.include(sharedFit(*this, fitting));
}

at::Tensor GaussianModel::distances(const Statistics& statistics, const OutputBatch& batch) const {
    const at::Tensor whitened = featuresOf(*this, batch).mm(statistics[nameOf(*this, "whitener")]);
    const at::Tensor& means = statistics[nameOf(*this, "centres")];
    const at::Tensor nearest = means.square().sum(1).addmm(whitened, means.t(), 1, -2).argmin(1);
    return whitened.sub(means.index_select(0, nearest)).square().sum(1);
}

} // namespace oodscope
