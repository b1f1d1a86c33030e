#include "pipeline/export.h"

#include "core/error.h"
#include "formats/atomic_file.h"
#include "pipeline/boxes/box_export.h"
#include "pipeline/calibration_study.h"
#include "pipeline/head_study.h"
#include "pipeline/set_relations.h"
#include "pipeline/threshold.h"
#include "pipeline/threshold_file.h"
#include "pipeline/work/record_rates.h"
#include "pipeline/work/rule_chance.h"
#include "store/exports.h"

namespace oodscope {
namespace {

std::vector<std::size_t> scoresToWrite(const Snapshot& snapshot, const ExportChoices& choices) {
    if (!snapshot.model) {
        throw InputError("There are no results yet. Open a model first.");
    }
    std::vector<std::size_t> scores{snapshot.activeScore};
    for (const std::size_t score : choices.scores) {
        if (snapshot.scores.at(score).isReady && std::ranges::find(scores, score) == scores.end()) {
            scores.push_back(score);
        }
    }
    return scores;
}

void append(std::vector<ScoreAgainstSet>& rows, std::size_t score, std::span<const Comparison> comparisons) {
    for (const Comparison& comparison : comparisons) {
        rows.push_back({score, comparison.outliers, comparison.figures, comparison.thresholdAtTpr95});
    }
}

void addVerdicts(Findings& findings, Estimate cut) {
    const Snapshot& snapshot = *findings.snapshot;
    const Verdicts verdicts = verdictsAt(snapshot, cut.value);
    const RecordedRates rates = recordRates(snapshot, *findings.goal, cut);
    const std::optional<double> byRule = keptByRule(snapshot, cut.value);
    findings.threshold = cut.value;
    findings.idKept = verdicts.idKept ? verdicts.idKept : byRule;
    findings.idHeldOut = rates.id;
    for (std::size_t index = 0; index < findings.sets.size(); ++index) {
        SetFindings& set = findings.sets[index];
        const SetVerdicts& counts = set.verdicts.emplace(verdicts.sets[index]);
        set.heldOut = rates.sets[index];
        if (byRule) {
            set.isRejectedFarMoreThanId =
                isRejectedFarMoreThanId(*snapshot.rule, counts.flagged, counts.scored);
        }
    }
}

void addCalibration(Findings& findings) {
    const Snapshot& snapshot = *findings.snapshot;
    std::optional<CalibrationStudy> earlier;
    for (std::size_t index = 0; index < snapshot.sets.size(); ++index) {
        const StudyRequest request{snapshot.sets[index].id, findings.binning, snapshot.bins,
                                   snapshot.temperature};
        auto study = studyCalibration(snapshot, request, {}, earlier ? &*earlier : nullptr);
        if (!study) {
            continue;
        }
        SetCalibration& calibration = findings.sets[index].calibration.emplace();
        calibration.before = static_cast<const Reliability&>(*study->before);
        if (study->after && study->after != study->before) {
            calibration.after = static_cast<const Reliability&>(*study->after);
        }
        calibration.isCrossFitted = study->isCrossFitted;
        calibration.notes = study->notes;
        earlier = std::move(study);
    }
}

void addRelations(Findings& findings) {
    const Snapshot& snapshot = *findings.snapshot;
    findings.overlaps = overlapsIn(snapshot);
    for (std::size_t index = 0; index < snapshot.sets.size(); ++index) {
        const SetView& set = snapshot.sets[index];
        if (std::ranges::count(set.classOfFolder, noLabel) == std::ssize(set.classOfFolder)) {
            findings.sets[index].folders = groupByFolder(snapshot, set, findings.threshold);
        }
    }
}

PickedScore pickedFrom(const BestScore& best) {
    PickedScore picked{.score = best.score, .candidates = best.candidates};
    append(picked.otherHalf, best.score, best.heldOut);
    if (best.score != 0) {
        append(picked.otherHalf, 0, best.defaultHeldOut);
    }
    return picked;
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

Findings findingsOn(SnapshotPtr snapshot, const ExportChoices& choices) {
    Findings findings;
    findings.scores = scoresToWrite(*snapshot, choices);
    std::ranges::copy_if(choices.scores, std::back_inserter(findings.unavailable),
                         [&](std::size_t score) { return !snapshot->scores[score].unavailable.empty(); });
    findings.goal = choices.goal;
    findings.binning = choices.binning;
    findings.review = choices.review;
    findings.sets.resize(snapshot->sets.size());
    findings.snapshot = std::move(snapshot);
    if (findings.goal) {
        const CutChoice choice = chooseCut(*findings.snapshot, *findings.goal);
        findings.remark = choice.remark;
        if (choice.cut) {
            addVerdicts(findings, *choice.cut);
        }
    }
    addCalibration(findings);
    addRelations(findings);
    for (const std::size_t score : findings.scores) {
        append(findings.detection, score, compareWithEachSet(*findings.snapshot, score));
    }
    if (findings.snapshot->boxes) {
        findings.boxes = std::make_shared<const BoxFindings>(boxFindingsOn(findings.snapshot));
    }
    findings.head = studyHead(*findings.snapshot);
    findings.openSet = openSetFigures(*findings.snapshot, findings.scores);
    if (choices.picked) {
        findings.picked = pickedFrom(*choices.picked);
    }
    return findings;
}

void exportCsv(const Snapshot& snapshot, const ExportChoices& choices, const std::filesystem::path& file) {
    const std::vector<std::size_t> scores = scoresToWrite(snapshot, choices);
    const auto threshold = choices.goal ? chooseCut(snapshot, *choices.goal).value() : std::nullopt;
    replaceFile(file, [&](std::ostream& stream) {
        writeCsv(stream, snapshot, scores, threshold, choices.review.get());
    });
}

void exportJson(const Snapshot& snapshot, const ExportChoices& choices, const std::filesystem::path& file) {
    const auto shared = std::make_shared<const Snapshot>(snapshot);
    if (snapshot.boxes && !snapshot.model) {
        exportBoxFindings(snapshot, boxFindingsOn(shared), file);
    } else {
        exportFindings(findingsOn(shared, choices), file);
    }
}

void exportFindings(const Findings& findings, const std::filesystem::path& file) {
    replaceFile(file, [&](std::ostream& stream) { writeJson(stream, findings); });
}

} // namespace oodscope
