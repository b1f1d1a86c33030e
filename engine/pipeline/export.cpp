#include "pipeline/export.h"

#include "core/error.h"
#include "formats/atomic_file.h"
#include "metrics/detection.h"
#include "pipeline/threshold.h"
#include "pipeline/work/scores_of.h"
#include "store/exports.h"

namespace oodscope {
namespace {

std::vector<std::size_t> scoresToWrite(const Snapshot& snapshot, const ExportChoices& choices) {
    if (!snapshot.model) {
        throw InputError("There are no results yet. Open a model first.");
    }
    std::vector<std::size_t> scores{snapshot.activeScore};
    for (const std::size_t score : choices.scores) {
        if (snapshot.scores.at(score).unavailable.empty() &&
            std::ranges::find(scores, score) == scores.end()) {
            scores.push_back(score);
        }
    }
    return scores;
}

} // namespace

std::vector<std::size_t> availableScores(const Snapshot& snapshot) {
    std::vector<std::size_t> scores;
    for (std::size_t score = 0; score < snapshot.scores.size(); ++score) {
        if (snapshot.scores[score].unavailable.empty()) {
            scores.push_back(score);
        }
    }
    return scores;
}

Report reportOn(const Snapshot& snapshot, const ExportChoices& choices) {
    Report report{.scores = scoresToWrite(snapshot, choices), .threshold = choices.threshold};
    if (choices.threshold) {
        report.verdicts = verdictsAt(snapshot, *choices.threshold);
    }
    for (const std::size_t score : report.scores) {
        std::vector<double> id = idScoresOf(snapshot, score);
        std::ranges::sort(id);
        for (const SetView& set : snapshot.sets) {
            if (set.role != Role::Ood) {
                continue;
            }
            std::vector<double> outliers;
            appendScores(set, score, outliers);
            std::ranges::sort(outliers);
            if (const auto figures = measureDetection(id, outliers)) {
                report.detection.push_back({score, set.id, *figures});
            }
        }
    }
    return report;
}

void exportCsv(const Snapshot& snapshot, const ExportChoices& choices, const std::filesystem::path& file) {
    const std::vector<std::size_t> scores = scoresToWrite(snapshot, choices);
    replaceFile(file, [&](std::ostream& stream) { writeCsv(stream, snapshot, scores, choices.threshold); });
}

void exportJson(const Snapshot& snapshot, const ExportChoices& choices, const std::filesystem::path& file) {
    const Report report = reportOn(snapshot, choices);
    replaceFile(file, [&](std::ostream& stream) { writeJson(stream, snapshot, report); });
}

} // namespace oodscope
