#include "core/error.h"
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
    const std::string source = reference == Role::Fit
                                   ? std::format("Fitted on {} fit images.", fitted.imageCount())
                                   : std::format("Cross-fitted on {} {} images.", fitted.imageCount(),
                                                 reference == Role::Id ? "ID" : "audit");
    return fitted.note().empty() ? source : source + " " + fitted.note();
}

void fillColumns(Analysis& analysis, const Snapshot& snapshot, const std::stop_token& stop) {
    for (const SetView& set : snapshot.sets) {
        OutputRows rows{snapshot.model->layout};
        appendScoredRows(snapshot, set, rows);
        const std::vector<double> values = analysis.fitted->valuesFor(rows, stop);
        std::vector<double>& column = analysis.columns[set.id] = blankColumn(set);
        auto value = values.begin();
        for (const std::uint32_t index : scoredImagesOf(*set.columns)) {
            column[index] = *value++;
        }
    }
}

} // namespace

std::vector<Analysis> analyseFitted(const Snapshot& snapshot, std::span<const std::size_t> scores,
                                    Role reference, std::shared_ptr<const Statistics> lastLayer,
                                    const JobControl& control) {
    constexpr double fittingShare = 0.8;
    const bool hasProgram = snapshot.runnable && snapshot.runnable->program;
    const SearchDevice search(hasProgram ? snapshot.runnable->program->device : c10::kCPU);
    FitRequest request{.lastLayer = std::move(lastLayer), .settings = snapshot.scoreSettings};
    request.reference.layout = snapshot.model->layout;
    for (const std::size_t score : scores) {
        request.methods.push_back(scoreRegistry()[score]);
    }
    for (const SetView& set : snapshot.sets) {
        if (set.role == reference) {
            appendScoredRows(snapshot, set, request.reference);
        }
    }
    std::vector<Analysis> analyses;
    for (FitOutcome& outcome : fitScores(std::move(request), control.stop,
                                         [&](double share) { control.onProgress(fittingShare * share); })) {
        Analysis analysis{.score = scores[analyses.size()],
                          .fitted = std::move(outcome.score),
                          .refusal = std::move(outcome.refusal)};
        try {
            if (analysis.fitted) {
                analysis.note = noteOn(*analysis.fitted, reference);
                fillColumns(analysis, snapshot, control.stop);
            }
        } catch (const InputError& error) {
            analysis = {.score = analysis.score, .refusal = error.what()};
        }
        analyses.push_back(std::move(analysis));
        control.onProgress(std::lerp(
            fittingShare, 1.0, static_cast<double>(analyses.size()) / static_cast<double>(scores.size())));
    }
    return analyses;
}

} // namespace oodscope
