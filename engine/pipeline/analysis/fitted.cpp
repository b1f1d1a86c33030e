#include "core/error.h"
#include "core/review_text.h"
#include "model/aten_executor.h"
#include "pipeline/analysis/analysis.h"
#include "pipeline/analysis/scored_rows.h"
#include "score/registry.h"
#include "score/search_device.h"

#include <format>

namespace oodscope {
namespace {

std::string noteOn(const FittedScore& fitted, Role reference) {
    if (fitted.imageCount() == 0) {
        return fitted.note();
    }
    const std::string source =
        reference == Role::Fit
            ? std::format("Fitted on {} fit images.", groupedText(fitted.imageCount()))
            : std::format("Cross-fitted on {} {} images.", groupedText(fitted.imageCount()),
                          reference == Role::Id ? "ID" : "audit");
    return fitted.note().empty() ? source : source + " " + fitted.note();
}

void fillColumns(Analysis& analysis, const Snapshot& snapshot, std::size_t images,
                 const JobControl& control) {
    constexpr std::size_t imagesInStep = 20'480;
    std::size_t done = 0;
    for (const SetView& set : snapshot.sets) {
        std::vector<double>& column = analysis.columns[set.id] = blankColumn(set);
        const std::vector<std::uint32_t> scored = scoredInStorageOrder(*set.columns);
        for (std::size_t first = 0; first < scored.size(); first += imagesInStep) {
            const std::span step =
                std::span(scored).subspan(first, std::min(imagesInStep, scored.size() - first));
            OutputRows rows{snapshot.model->layout, std::vector<OutputRow>(step.size())};
            std::ranges::transform(step, rows.rows.begin(),
                                   [&](std::uint32_t index) { return outputRowOf(snapshot, set, index); });
            for (auto index = step.begin();
                 const double value : analysis.fitted->valuesFor(rows, control.stop)) {
                column[*index++] = value;
            }
            control.reach(done += step.size(), images);
        }
    }
}

} // namespace

std::vector<Analysis> analyseFitted(const Snapshot& snapshot, std::span<const std::size_t> scores,
                                    Role reference, std::shared_ptr<const Statistics> lastLayer,
                                    const JobControl& control) {
    const bool hasProgram = snapshot.runnable && snapshot.runnable->program;
    const SearchDevice search(hasProgram ? snapshot.runnable->program->device : c10::kCPU);
    FitRequest request{.lastLayer = std::move(lastLayer), .settings = snapshot.scoreSettings};
    request.reference.layout = snapshot.model->layout;
    for (const std::size_t score : scores) {
        request.methods.push_back(scoreRegistry()[score]);
    }
    std::size_t images = 0;
    for (const SetView& set : snapshot.sets) {
        images += set.counts.scored;
        if (set.role == reference) {
            appendScoredRows(snapshot, set, request.reference);
        }
    }
    // Fitting on an image takes about four times as long as scoring one.
    const auto fitting =
        static_cast<double>(4 * std::min(request.reference.rows.size(), FitRequest::mostImages));
    const double fittingShare = fitting / (fitting + static_cast<double>(images) + 1);
    const auto shareAfter = [&](std::size_t done) {
        return std::lerp(fittingShare, 1.0, static_cast<double>(done) / static_cast<double>(scores.size()));
    };
    std::vector<Analysis> analyses;
    for (FitOutcome& outcome : fitScores(std::move(request), control.stop,
                                         [&](double share) { control.onProgress(fittingShare * share); })) {
        Analysis analysis{.score = scores[analyses.size()],
                          .fitted = std::move(outcome.score),
                          .refusal = std::move(outcome.refusal)};
        try {
            if (analysis.fitted) {
                analysis.note = noteOn(*analysis.fitted, reference);
                fillColumns(analysis, snapshot, images,
                            control.part(shareAfter(analyses.size()), shareAfter(analyses.size() + 1)));
            }
        } catch (const InputError& error) {
            analysis = {.score = analysis.score, .refusal = error.what()};
        }
        analyses.push_back(std::move(analysis));
        control.onProgress(shareAfter(analyses.size()));
    }
    return analyses;
}

} // namespace oodscope
