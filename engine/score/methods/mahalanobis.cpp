// The distance to the nearest class mean under a shared covariance (Lee et al., NeurIPS 2018); relative to
// one Gaussian of all images (Ren et al., 2021); and both on unit features (Müller and Hein, ICML 2025).
#include "core/error.h"
#include "score/methods.h"
#include "score/parts/gaussian.h"

#include <format>

namespace oodscope {
namespace {

using Features = GaussianModel::Features;

template <Features Kind>
constexpr GaussianModel byClass{GaussianModel::Groups::Labels, Kind};
template <Features Kind>
constexpr GaussianModel overall{GaussianModel::Groups::One, Kind};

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

/// The nearest class is that with the highest f·Σ⁺μ − μ·Σ⁺μ ÷ 2, which is one product for a whole batch.
void fitClasses(const GaussianModel& model, const Fitting& fitting, Statistics& statistics) {
    const at::Tensor counts = model.countsIn(fitting);
    if (!fitting.isFold()) {
        checkClasses(counts, statistics);
    }
    model.fit(fitting, statistics);
    const at::Tensor& means = statistics[model.name() + "means"];
    const at::Tensor& factor = statistics[model.name() + "factor"];
    const at::Tensor& weights = statistics[model.name() + "weights"];
    const at::Tensor slopes = means.mul(weights[0]).add(means.mm(factor.t()).mm(factor).mul(weights[1]));
    statistics.set("slopes", slopes);
    statistics.set("offsets", slopes.mul(means).sum(1).div(-2).masked_fill(
                                  counts.eq(0), std::numeric_limits<double>::lowest()));
    if (fitting.isScarce()) {
        statistics.addNote(std::format("The covariance is shrunk by {:.2g}.",
                                       statistics.number(model.name() + "shrinkage")));
    }
}

at::Tensor nearestDistances(const GaussianModel& model, const Statistics& statistics,
                            const OutputBatch& batch) {
    return model.distances(
        statistics, batch,
        statistics["offsets"].addmm(model.featuresOf(batch), statistics["slopes"].t()).argmax(1));
}

template <Features Kind>
constexpr FittedSteps absolute{
    .fit = [](const Fitting& fitting,
              Statistics& statistics) { fitClasses(byClass<Kind>, fitting, statistics); },
    .measure = [](const Statistics& statistics, const OutputBatch& batch,
                  const ScoreSettings&) { return nearestDistances(byClass<Kind>, statistics, batch).neg(); }};

template <Features Kind>
constexpr FittedSteps relative{
    .fit =
        [](const Fitting& fitting, Statistics& statistics) {
            fitClasses(byClass<Kind>, fitting, statistics);
            overall<Kind>.fit(fitting, statistics);
        },
    .measure =
        [](const Statistics& statistics, const OutputBatch& batch, const ScoreSettings&) {
            return overall<Kind>.distances(statistics, batch).sub(nearestDistances(byClass<Kind>, statistics, batch));
        }};

constexpr ScoreNeeds needs{.features = true, .referenceImages = true};

} // namespace

constinit const ScoreMethod mahalanobisScore{
    .id = "mahalanobis",
    .title = "Mahalanobis",
    .summary =
        "Minus the squared distance to the nearest class's mean feature, in units of the classes' spread.",
    .needs = needs,
    .fitted = absolute<Features::Raw>};

constinit const ScoreMethod relativeMahalanobisScore{
    .id = "rmds",
    .title = "Relative Mahalanobis",
    .summary = "How much nearer the feature is to one class than to the images as a whole.",
    .needs = needs,
    .fitted = relative<Features::Raw>};

constinit const ScoreMethod unitMahalanobisScore{
    .id = "mahalanobis_pp",
    .title = "Mahalanobis++",
    .summary = "Mahalanobis on features of unit length, so that only their direction counts.",
    .needs = needs,
    .fitted = absolute<Features::Unit>};

constinit const ScoreMethod relativeUnitMahalanobisScore{
    .id = "rmds_pp",
    .title = "Relative Mahalanobis++",
    .summary = "Relative Mahalanobis on features of unit length.",
    .needs = needs,
    .fitted = relative<Features::Unit>};

} // namespace oodscope
