// The distance to the nearest class mean under a shared covariance (Lee et al., NeurIPS 2018); relative to
// one Gaussian of all images (Ren et al., 2021); and both on unit features (Müller and Hein, ICML 2025).
#include "score/methods.h"
#include "score/parts/gaussian.h"

namespace oodscope {
namespace {

using Features = GaussianModel::Features;

template <Features Kind>
constexpr GaussianModel byClass{GaussianModel::Centres::ByClass, Kind};
template <Features Kind>
constexpr GaussianModel overall{GaussianModel::Centres::One, Kind};

template <Features Kind>
constexpr FittedSteps absolute{
    .fit = [](const Fitting& fitting, Statistics& statistics) { byClass<Kind>.fit(fitting, statistics); },
    .measure = [](const Statistics& statistics, const OutputBatch& batch,
                  const ScoreSettings&) { return byClass<Kind>.distances(statistics, batch).neg(); }};

template <Features Kind>
constexpr FittedSteps relative{
    .fit =
        [](const Fitting& fitting, Statistics& statistics) {
            byClass<Kind>.fit(fitting, statistics);
            overall<Kind>.fit(fitting, statistics);
        },
    .measure =
        [](const Statistics& statistics, const OutputBatch& batch, const ScoreSettings&) {
            return overall<Kind>.distances(statistics, batch).sub(byClass<Kind>.distances(statistics, batch));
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
