#include "core/error.h"
#include "score/fitted_score.h"
#include "score/fitting.h"

#include <ATen/ops/cat.h>

#include <algorithm>
#include <format>

namespace oodscope {
namespace {

/// A fold's statistics come from fewer images than the final ones, so its scores run a little low and a cut
/// made from them keeps too much. Small samples, where that shows and a fit is cheap, get more folds.
std::size_t foldsFor(std::size_t images) {
    return std::min(images, std::clamp<std::size_t>(5000 / images, 10, 50));
}

/// By content, which is as good as shuffled, with copies of an image counted once.
void putInOrder(std::vector<OutputRow>& rows) {
    std::ranges::sort(rows, {}, [](const OutputRow& row) { return std::pair(row.content, row.label); });
    rows.erase(std::ranges::unique(rows, {}, &OutputRow::content).begin(), rows.end());
    rows.resize(std::min(rows.size(), FitRequest::mostImages));
}

struct Attempt {
    const ScoreMethod* method = nullptr;
    Statistics statistics;
    std::vector<at::Tensor> heldOutMeasures;
    std::string refusal;

    /// One score's refusal leaves the others to go on.
    void proceed(const std::function<void()>& step) {
        try {
            if (refusal.empty()) {
                step();
            }
        } catch (const InputError& error) {
            refusal = error.what();
        }
    }
};

Statistics fitOne(const ScoreMethod& method, const Fitting& fitting) {
    Statistics statistics = method.needs.lastLayer ? fitting.lastLayer() : Statistics();
    method.fitted.fit(fitting, statistics);
    return statistics;
}

void measureFold(std::span<Attempt> attempts, const Fitting& fitting) {
    for (Attempt& attempt : attempts) {
        if (!attempt.method->needs.referenceImages) {
            continue;
        }
        attempt.proceed([&] {
            const Statistics statistics = fitOne(*attempt.method, fitting);
            attempt.heldOutMeasures.push_back(fitting.leftOut().map([&](const OutputBatch& batch) {
                return attempt.method->fitted.measure(statistics, batch, fitting.settings());
            }));
        });
    }
}

std::shared_ptr<const FittedScore> finish(Attempt& attempt, const Fitting& whole) {
    FittedScore::HeldOutValues heldOut;
    if (!attempt.heldOutMeasures.empty()) {
        const FittedSteps& steps = attempt.method->fitted;
        const at::Tensor measures = at::cat(attempt.heldOutMeasures);
        if (steps.calibrate != nullptr) {
            steps.calibrate(attempt.statistics, measures);
        }
        const std::vector<double> values =
            valuesOf(steps.combine != nullptr ? steps.combine(attempt.statistics, measures) : measures);
        for (std::size_t index = 0; index < values.size(); ++index) {
            heldOut.emplace(whole.images().rows[index].content, values[index]);
        }
    }
    return std::make_shared<const FittedScore>(*attempt.method, whole.settings(), attempt.statistics,
                                               std::move(heldOut));
}

} // namespace

std::vector<FitOutcome> fitScores(FitRequest request, const std::stop_token& stop,
                                  const std::function<void(double)>& onProgress) {
    putInOrder(request.reference.rows);
    const std::size_t images = request.reference.rows.size();
    const std::size_t folds = images < 2 ? 0 : foldsFor(images);
    const Statistics lastLayer = request.lastLayer ? *request.lastLayer : Statistics();
    const Fitting whole(std::move(request.reference), lastLayer, request.settings, stop);

    std::vector<Attempt> attempts;
    for (const ScoreMethod* method : request.methods) {
        Attempt& attempt = attempts.emplace_back(method);
        if (method->needs.referenceImages && images < method->fitted.leastImages) {
            attempt.refusal = std::format("It needs at least {} different images to fit on, and has {}.",
                                          method->fitted.leastImages, images);
        }
        attempt.proceed([&] { attempt.statistics = fitOne(*method, whole); });
    }
    for (std::size_t fold = 0; fold < folds; ++fold) {
        if (onProgress) {
            onProgress(static_cast<double>(fold + 1) / static_cast<double>(folds + 1));
        }
        measureFold(attempts, whole.without(fold, folds));
    }
    std::vector<FitOutcome> outcomes;
    for (Attempt& attempt : attempts) {
        FitOutcome& outcome = outcomes.emplace_back();
        attempt.proceed([&] { outcome.score = finish(attempt, whole); });
        outcome.refusal = attempt.refusal;
    }
    return outcomes;
}

} // namespace oodscope
