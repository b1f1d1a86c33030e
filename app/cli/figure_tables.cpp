#include "app/cli/figure_tables.h"

#include "app/cli/table.h"

#include <format>

namespace oodscope {
namespace {

std::string withInterval(Estimate rate) {
    return std::format("{} ({:.1f} to {:.1f})", percent(rate.value), 100 * rate.low, 100 * rate.high);
}

void printUnlessEmpty(std::ostream& stream, const std::vector<TableRow>& rows, std::size_t textColumns) {
    if (rows.size() > 1) {
        printTable(stream << '\n', rows, textColumns);
    }
}

TableRow calibrationRow(const std::string& title, const Calibration& figures) {
    return {title,
            std::to_string(figures.count),
            percent(figures.accuracy),
            percent(figures.ece),
            percent(figures.eceNoiseFloor),
            percent(figures.mce),
            std::format("{:.4f}", figures.nll),
            std::format("{:.4f}", figures.brier)};
}

void printDetectionRows(std::ostream& stream, const Snapshot& snapshot,
                        std::span<const ScoreAgainstSet> detection) {
    std::vector<TableRow> rows{{"Score", "Outliers", "AUROC (95 % interval)", "TNR@TPR95 (95 % interval)",
                                "FPR95 (OOD positive)", "AUPR-in", "AUPR-out"}};
    for (const ScoreAgainstSet& row : detection) {
        const DetectionEstimates& figures = row.figures;
        rows.push_back({snapshot.scores[row.score].id, snapshot.find(row.outliers)->name,
                        withInterval(figures.auroc), withInterval(figures.tnrAtTpr95),
                        percent(figures.fpr95OodPositive.value), percent(figures.auprIn.value),
                        percent(figures.auprOut.value)});
    }
    printUnlessEmpty(stream, rows, 2);
}

} // namespace

void printHeldOutRates(std::ostream& stream, const Findings& findings) {
    std::vector<TableRow> rows{{"Held-out rate of", "Measured on", "Images", "Rejected (95 % interval)"}};
    for (std::size_t index = 0; index < findings.sets.size(); ++index) {
        if (const auto& rate = findings.sets[index].heldOut) {
            rows.push_back({findings.snapshot->sets[index].name, std::string(rate->basis),
                            std::to_string(rate->images), withInterval(rate->rejectedShare)});
        }
    }
    printUnlessEmpty(stream, rows, 2);
}

void printCalibration(std::ostream& stream, const Findings& findings) {
    const Snapshot& snapshot = *findings.snapshot;
    std::vector<TableRow> rows{{"Set", "Labelled", "Accuracy", "ECE", "Noise floor", "MCE", "NLL", "Brier"}};
    std::string notes;
    for (std::size_t index = 0; index < findings.sets.size(); ++index) {
        const std::string& name = snapshot.sets[index].name;
        if (const auto& calibration = findings.sets[index].calibration) {
            rows.push_back(calibrationRow(name, calibration->before.figures));
            if (calibration->after) {
                rows.push_back(
                    calibrationRow(std::format("  at temperature {:.4g}", snapshot.temperature.value),
                                   calibration->after->figures));
            }
            for (const std::string& note : calibration->notes) {
                notes += printable(std::format("{}: {}", name, note)) + '\n';
            }
        }
    }
    printUnlessEmpty(stream, rows, 1);
    stream << notes;
}

void printDetection(std::ostream& stream, const Findings& findings) {
    const Snapshot& snapshot = *findings.snapshot;
    printDetectionRows(stream, snapshot, findings.detection);
    if (findings.detection.empty() && !snapshot.idScores->empty()) {
        stream << "\nFor AUROC and TNR@TPR95, add known outliers with --ood, --hold-out or --stand-ins.\n";
    }
    if (const auto& picked = findings.picked) {
        stream << std::format(
            "\nOf {} scores, {} has the highest mean AUROC on half of the images. On the other "
            "half:\n",
            picked->candidates, snapshot.scores[picked->score].id);
        printDetectionRows(stream, snapshot, picked->otherHalf);
    }
}

void printSideBySide(std::ostream& stream, const Findings& first, const Findings& second) {
    std::vector<TableRow> rows{{"Score", "Outliers", "AUROC", "Against", "TNR@TPR95", "Against"}};
    for (const ScoreAgainstSet& ours : first.detection) {
        for (const ScoreAgainstSet& theirs : second.detection) {
            if (ours.score == theirs.score && ours.outliers == theirs.outliers) {
                rows.push_back({first.snapshot->scores[ours.score].id,
                                first.snapshot->find(ours.outliers)->name, percent(ours.figures.auroc.value),
                                percent(theirs.figures.auroc.value), percent(ours.figures.tnrAtTpr95.value),
                                percent(theirs.figures.tnrAtTpr95.value)});
            }
        }
    }
    printUnlessEmpty(stream, rows, 2);
}

} // namespace oodscope
