#include "pipeline/shift/shift_study.h"

#include "formats/atomic_file.h"
#include "metrics/cut.h"
#include "pipeline/input_guard.h"
#include "store/corruption_exports.h"

#include <format>

namespace oodscope {
namespace {

std::optional<double> ratio(std::size_t part, std::size_t whole) {
    return whole > 0 ? std::optional(static_cast<double>(part) / static_cast<double>(whole)) : std::nullopt;
}

/// Each cell has the same images, so a mean of their rates is the rate of them all.
ShiftFigures figuresOver(const std::vector<const ShiftCell*>& cells, std::optional<double> threshold) {
    ShiftFigures mean;
    const auto count = static_cast<double>(cells.size());
    std::size_t scored = 0;
    std::size_t rejected = 0;
    std::size_t acceptedRight = 0;
    std::size_t acceptedWrong = 0;
    for (const ShiftCell* cell : cells) {
        for (const auto figure :
             {&ShiftFigures::accuracy, &ShiftFigures::confidence, &ShiftFigures::ece,
              &ShiftFigures::eceNoiseFloor, &ShiftFigures::averagePrecision, &ShiftFigures::keptBoxes}) {
            if (const std::optional<double> own = cell->figures.*figure) {
                mean.*figure = (mean.*figure).value_or(0) + *own / count;
            }
        }
        for (const auto& [set, auroc] : cell->figures.aurocs) {
            mean.aurocs[set] += auroc / count;
        }
        if (threshold) {
            scored += cell->scores.size();
            rejected += countBelow(cell->scores, *threshold);
            acceptedRight += cell->scoresOfRight.size() - countBelow(cell->scoresOfRight, *threshold);
            acceptedWrong += cell->scoresOfWrong.size() - countBelow(cell->scoresOfWrong, *threshold);
        }
    }
    mean.rejected = ratio(rejected, scored);
    mean.acceptedAccuracy = ratio(acceptedRight, acceptedRight + acceptedWrong);
    return mean;
}

std::vector<std::string> notesOn(const ShiftStudy& study) {
    const Snapshot& snapshot = *study.snapshot;
    const ScoreInfo& score = snapshot.scores[snapshot.activeScore];
    const Role role = snapshot.find(study.request.set)->role;
    std::vector<std::string> notes;
    if (score.kind == ScoreKind::Pooled) {
        notes.push_back(score.title +
                        " has no value outside its pool, so nothing is rejected here. Choose another score.");
    }
    if (score.fitted && score.fitted->contains("held_out") && !snapshot.rule &&
        role == (snapshot.has(Role::Fit) ? Role::Fit : Role::Id)) {
        notes.push_back(score.title +
                        " was fitted on the clean images, which may make their corrupted copies look "
                        "familiar. Corrupt an id set, with a fit set beside it.");
    }
    if (study.failed > 0) {
        notes.push_back(
            std::format("{} of the images are left out: they changed since they were scored, or the model "
                        "failed on a corrupted copy.",
                        study.failed));
    }
    return notes;
}

} // namespace

ShiftFindings findingsOf(const ShiftStudy& study, std::optional<double> threshold) {
    const Snapshot& snapshot = *study.snapshot;
    ShiftFindings findings{.snapshot = study.snapshot,
                           .set = study.request.set,
                           .seed = study.request.seed,
                           .images = study.done - study.failed,
                           .threshold = threshold,
                           .notes = notesOn(study)};
    for (std::size_t severity = 0; severity < findings.mean.size(); ++severity) {
        if (snapshot.boxes) {
            findings.mean[severity] = figuresOver({&study.cells[severity]}, threshold);
            continue;
        }
        std::vector<const ShiftCell*> cells;
        cells.reserve(study.request.kinds.size());
        for (const CorruptionKind kind : study.request.kinds) {
            cells.push_back(
                &study.cells[severity == 0 ? 0 : cells.size() * Corruption::highestSeverity + severity]);
            findings.kinds[kind][severity] = figuresOver({cells.back()}, threshold);
        }
        findings.mean[severity] = figuresOver(cells, threshold);
    }
    if (snapshot.boxes) {
        findings.mixed = figuresOver({&study.cells.back()}, threshold);
    }
    for (const SetView& set : snapshot.sets) {
        if (set.role == Role::Ood && threshold && !set.sortedScores->empty()) {
            findings.outliersRejected[set.id] =
                *ratio(countBelow(*set.sortedScores, *threshold), set.sortedScores->size());
        }
    }
    return findings;
}

void exportShift(const ShiftFindings& findings, const std::filesystem::path& file) {
    checkIsNoInput(*findings.snapshot, file);
    replaceFile(file, [&](std::ostream& stream) { writeJson(stream, findings); });
}

} // namespace oodscope
