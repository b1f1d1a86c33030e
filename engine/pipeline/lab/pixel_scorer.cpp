#include "pipeline/lab/pixel_scorer.h"

#include "core/error.h"
#include "images/preprocess.h"
#include "pipeline/analysis/analysis.h"
#include "pipeline/analysis/perturbing.h"
#include "pipeline/work/content_of.h"
#include "score/registry.h"
#include "score/statistics.h"

#include <cmath>

namespace oodscope {
namespace {

using Pass = PixelScorer::Pass;

void fillRows(Lane& lane, std::span<const Picture> pictures, std::span<Pass> passes,
              std::vector<float> Pass::* row, const std::stop_token& stop) {
    const std::size_t imageBytes = pictures.front().rgb.size();
    const std::size_t batch = lane.pixels().size() / imageBytes;
    for (std::size_t first = 0; first < pictures.size(); first += batch) {
        throwIfStopped(stop);
        const std::size_t count = std::min(batch, pictures.size() - first);
        for (std::size_t index = 0; index < count; ++index) {
            std::ranges::copy(pictures[first + index].rgb, lane.pixels().subspan(index * imageBytes).begin());
        }
        const std::span<const float> rows = lane.run();
        const std::size_t width = rows.size() / batch;
        for (std::size_t index = 0; index < count; ++index) {
            const auto own = rows.subspan(index * width, width);
            if (!std::ranges::all_of(own, [](float value) { return std::isfinite(value); })) {
                throw InputError("the model's output for it is NaN or infinite");
            }
            (passes[first + index].*row).assign(own.begin(), own.end());
        }
    }
}

} // namespace

PixelScorer::PixelScorer(SnapshotPtr snapshot, Pace pace) : snapshot_(std::move(snapshot)), pace_(pace) {
    const ScoreMethod& method = *scoreRegistry()[snapshot_->activeScore];
    const std::shared_ptr<const FittedState>& state = snapshot_->scores[snapshot_->activeScore].fitted;
    const ScoreSettings& settings = snapshot_->scoreSettings;
    if (method.kind() == ScoreKind::Fitted && state) {
        fitted_ = std::make_unique<const FittedScore>(method, settings, Statistics(*state));
    } else if (method.kind() == ScoreKind::Perturbing) {

        const std::optional<double> chosenStep = state ? stepOfState(*state) : std::nullopt;
        perturber_ =
            perturbingExecutorFor(method, *snapshot_, *snapshot_->runnable->program,
                                  chosenStep.value_or(method.perturbing.stepSizes(settings).front()));
    }
}

PixelScorer::~PixelScorer() = default;

std::unique_ptr<Lane> PixelScorer::laneOf(Executor& executor) const {
    return pace_ == Pace::OneAtATime ? executor.openSingleLane() : executor.openLane();
}

std::vector<Pass> PixelScorer::run(std::span<const Picture> pictures, const std::stop_token& stop) {
    if (!lane_) {
        lane_ = laneOf(*snapshot_->runnable->executor);
        perturbedLane_ = perturber_ ? laneOf(*perturber_) : nullptr;
    }
    std::vector<Pass> passes(pictures.size());
    std::ranges::transform(pictures, passes.begin(),
                           [](const Picture& picture) { return Pass{contentOf(picture.rgb)}; });
    fillRows(*lane_, pictures, passes, &Pass::row, stop);
    if (perturbedLane_) {
        fillRows(*perturbedLane_, pictures, passes, &Pass::perturbedRow, stop);
    }
    return passes;
}

Pass PixelScorer::detect(const Picture& picture, const std::stop_token& stop) {
    const Picture input = inputFor(picture, snapshot_->model->preprocessing);
    if (!lane_) {
        lane_ = laneOf(*snapshot_->runnable->executor);
    }
    lane_->stopOn(stop);
    lane_->expect(input.size, picture.size);
    return run({&input, 1}, stop).front();
}

std::vector<double> PixelScorer::scoresOf(std::span<const Pass> passes) const {
    const ScoreMethod& method = *scoreRegistry()[snapshot_->activeScore];
    if (method.kind() == ScoreKind::Pooled) {
        return {};
    }
    OutputRows images{snapshot_->model->layout};
    images.rows.reserve(passes.size());
    for (const Pass& pass : passes) {
        images.rows.push_back({(perturber_ ? pass.perturbedRow : pass.row).data(), pass.content});
    }
    if (fitted_) {
        return fitted_->valuesFor(images);
    }
    std::vector<double> scores(passes.size());
    ScoreInput input;
    for (std::size_t index = 0; index < scores.size(); ++index) {
        input.assign(images.at(index));
        scores[index] = method.score(input, snapshot_->scoreSettings);
    }
    return scores;
}

} // namespace oodscope
