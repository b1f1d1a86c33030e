// The default: GEN, or a trained head's h, less a penalty for each feature score that still stands out once
// it has been shrunk by the evidence behind it. It sees no outlier and no label. With no classifier it is
// kNN, and for a detector its top boxes. docs/auto.md has the reasons.
#include "core/error.h"
#include "score/methods.h"
#include "score/parts/boundaries.h"
#include "score/parts/gaussian.h"
#include "score/parts/neighbours.h"

#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>

#include <format>

namespace oodscope {
namespace {

constexpr std::size_t leastImages = 20;
constexpr std::int64_t leastToEstimate = 5;
constexpr double imagesForHalfTrust = 10;
constexpr double costOfMissingClasses = 30;
constexpr double margin = 0.5;
constexpr double classFreeWeight = 0.15;

/// What is measured of an image. All but the last are higher for outliers.
enum Column : std::uint8_t {
    Head,
    ClassFree,
    UnitDistance,
    RawDistance,
    RelativeDistance,
    Boundary,
    ClassImages
};

constexpr GaussianModel gaussian(GaussianModel::Groups groups, GaussianModel::Features features) {
    return {groups, features, GaussianModel::Shrinkage::Always};
}

constexpr auto unitByClass = gaussian(GaussianModel::Groups::Predictions, GaussianModel::Features::Unit);
constexpr auto rawByClass = gaussian(GaussianModel::Groups::Predictions, GaussianModel::Features::Raw);
constexpr auto unitOverall = gaussian(GaussianModel::Groups::One, GaussianModel::Features::Unit);
constexpr auto rawOverall = gaussian(GaussianModel::Groups::One, GaussianModel::Features::Raw);

Statistics weighEvidence(const Fitting& fitting) {
    const at::Tensor counts = rawByClass.countsIn(fitting);
    const auto images = static_cast<double>(fitting.count());
    const auto classes = static_cast<double>(fitting.classes());
    // A few mistaken predictions must not make a missing class look present.
    const double present =
        std::max(counts.ge(std::max(2.0, images / (10 * classes))).sum().item<double>(), 1.0);
    Statistics evidence;
    evidence.set("trust", 1 / (1 + costOfMissingClasses * (1 / present - 1 / classes)));
    // Good and Turing's chance that the next image is of a class not yet seen.
    evidence.set("class_free_weight",
                 classFreeWeight * counts.eq(1).sum().item<double>() / (images + imagesForHalfTrust));
    if (present < classes) {
        evidence.addNote(
            std::format("{} of the {} classes have too few of them, so the features count for less.",
                        classes - present, classes));
    }
    return evidence;
}

void fit(const Fitting& fitting, Statistics& statistics) {
    if (fitting.classes() == 0) {
        fitNeighbours(fitting, 0, statistics);
        return;
    }
    statistics.include(fitting.whole().shared("evidence", weighEvidence));
    if (fitting.lastLayer().has("weight")) {
        statistics.set("weight", fitting.lastLayer()["weight"]);
    }
    rawOverall.fit(fitting, statistics);
    if (statistics.number("class_free_weight") > 0) {
        unitOverall.fit(fitting, statistics);
    }
    const at::Tensor counts = rawByClass.countsIn(fitting);
    const bool hasClassSpread = counts.mul(counts.gt(1)).sum().item<double>() >= leastToEstimate;
    statistics.set("counts", counts.mul(hasClassSpread ? 1 : 0));
    if (hasClassSpread) {
        unitByClass.fit(fitting, statistics);
        rawByClass.fit(fitting, statistics);
    }
}

at::Tensor measure(const Statistics& statistics, const OutputBatch& batch, const ScoreSettings& settings) {
    if (batch.logits.size(1) == 0) {
        return neighbourDistances(statistics, batch).neg();
    }
    const auto isFitted = [&](const GaussianModel& model) { return statistics.has(model.name() + "factor"); };
    const auto logOf = [](const at::Tensor& values) {
        return values.clamp_min(std::numeric_limits<double>::min()).log();
    };
    const auto distance = [&](const GaussianModel& model) {
        return model.distances(statistics, batch).clamp_min(smallestLength);
    };

    std::vector columns(ClassImages + 1, batch.logits.new_zeros({batch.logits.size(0)}));
    if (batch.h.size(1) > 0) {
        columns[Head] = batch.h.amax(1).neg();
    } else {
        columns[Head] = logOf(scoreLogits(genScore, batch.logits, settings).neg());
        const at::Tensor weight = statistics.has("weight") ? statistics["weight"] : at::Tensor();
        columns[Boundary] =
            relativeBoundaryDistances(batch, weight, statistics[rawOverall.name() + "means"]).neg();
    }
    if (isFitted(unitOverall)) {
        columns[ClassFree] = distance(unitOverall).log();
    }
    if (isFitted(rawByClass)) {
        const at::Tensor raw = distance(rawByClass);
        columns[UnitDistance] = distance(unitByClass).log();
        columns[RawDistance] = raw.log();
        columns[RelativeDistance] = raw.sub(distance(rawOverall));
    }
    columns[ClassImages] = statistics["counts"].index_select(0, batch.logits.argmax(1));
    return at::stack(columns, 1);
}

void calibrate(Statistics& statistics, const at::Tensor& measures) {
    if (measures.dim() == 1) {
        return;
    }
    const at::Tensor hasClass = measures.select(1, ClassImages).gt(0);
    std::vector<double> centres(ClassImages);
    std::vector<double> gains(ClassImages); // A gain of 0 leaves a column out.
    for (std::int64_t column = 0; column < ClassImages; ++column) {
        const bool isByClass = column == UnitDistance || column == RawDistance || column == RelativeDistance;
        const at::Tensor values =
            isByClass ? measures.select(1, column).masked_select(hasClass) : measures.select(1, column);
        const double deviation =
            values.numel() < leastToEstimate ? 0 : values.std(/*unbiased=*/false).item<double>();
        if (deviation > 1e-9) {
            centres[column] = values.mean().item<double>();
            gains[column] = 1 / deviation;
        }
    }
    if (gains[Head] == 0) {
        throw InputError("The images to fit on all score the same.");
    }
    statistics.set("centres", at::tensor(centres, at::kDouble));
    statistics.set("gains", at::tensor(gains, at::kDouble));
}

at::Tensor combine(const Statistics& statistics, const at::Tensor& measures) {
    if (measures.dim() == 1) {
        return measures;
    }
    const at::Tensor standard =
        measures.slice(1, 0, ClassImages).sub(statistics["centres"]).mul(statistics["gains"]);
    const at::Tensor classImages = measures.slice(1, ClassImages);
    const at::Tensor evidence = classImages.div(classImages.add(imagesForHalfTrust)).mul(statistics["trust"]);
    // The last two count half, since either alone can fall far under GEN.
    const at::Tensor penalties = standard.slice(1, UnitDistance)
                                     .mul(evidence)
                                     .sub(margin)
                                     .relu()
                                     .mv(at::tensor({1.0, 1.0, 0.5, 0.5}, at::kDouble));
    return standard.select(1, Head)
        .add(standard.select(1, ClassFree).mul(statistics["class_free_weight"]))
        .add(penalties)
        .neg();
}

double withoutStatistics(const ScoreInput& input, const ScoreSettings& settings) {
    if (!input.outputs.boxes.empty()) {
        return topBoxesScore.score(input, settings);
    }
    return input.outputs.logits.empty()
               ? 0
               : (input.outputs.h.empty() ? genScore : deconfHScore).score(input, settings);
}

} // namespace

constinit const ScoreMethod autoScore{
    .id = "auto",
    .title = "Auto",
    .summary = "The default: the model's own doubt, less a penalty when the features are unlike its class's.",
    .needs = {.classes = false, .features = true, .referenceImages = true},
    .parameters = {"gen_gamma", "gen_m"},
    .score = withoutStatistics,
    .fitted = {fit, measure, calibrate, combine, leastImages}};

} // namespace oodscope
