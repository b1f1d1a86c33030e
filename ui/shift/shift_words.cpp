#include "ui/shift/shift_words.h"

#include "pipeline/shift/shift_run.h"
#include "ui/common/wording.h"
#include "ui/lab/lab_wording.h"
#include "ui/state/hints.h"
#include "ui/state/readings.h"

namespace oodscope {

std::vector<const SetView*> setsToCorrupt(const Snapshot& snapshot) {
    std::vector<const SetView*> sets = setsWhere(snapshot, [](const SetView& set) {
        return set.role != Role::Ood && set.counts.scored + set.counts.waiting > 0;
    });
    std::ranges::stable_sort(sets, {}, [](const SetView* set) {
        return std::pair(set->role != Role::Id, set->role == Role::Fit);
    });
    return sets;
}

QString hintForShift(const Snapshot& snapshot, const SetView* set) {
    for (const QString& hint : {shown(whyNoShift(snapshot)), hintForScores(snapshot)}) {
        if (!hint.isEmpty()) {
            return hint;
        }
    }
    if (set == nullptr) {
        return "Add an id or audit folder. Corruptions are tried on images of the model’s own classes.";
    }
    return set->counts.waiting > 0 ? "The corruptions are tried once " + shown(set->name) + " is scored."
                                   : QString();
}

QString shiftSummary(const ShiftFindings& findings, std::optional<CorruptionKind> kind,
                     const SetView* outliers) {
    const ShiftFigures& worst =
        findings.mixed ? *findings.mixed : (kind ? findings.kinds.at(*kind) : findings.mean).back();
    QStringList lines{findings.mixed ? "At a random kind and severity, as in CorCOCO:"
                                     : (kind ? corruptionText(*kind) : "All kinds") + " at severity 5:"};
    if (const ShiftFigures& clean = findings.mean.front(); worst.averagePrecision && worst.ece && clean.ece) {
        lines << QString("D-ECE goes from %1 to %2, and AP from %3 to %4.")
                     .arg(fixedText(*clean.ece, 3), fixedText(*worst.ece, 3),
                          percentText(*clean.averagePrecision), percentText(*worst.averagePrecision));
    }
    if (worst.accuracy) {
        lines << "The model claims " + percentText(*worst.confidence) + " and gets " +
                     percentText(*worst.accuracy) + " right.";
    }
    if (worst.rejected) {
        const auto theirs = outliers != nullptr ? findings.outliersRejected.find(outliers->id)
                                                : findings.outliersRejected.end();
        lines << "The threshold rejects " + percentText(*worst.rejected) + ", though no class is new." +
                     (theirs == findings.outliersRejected.end()
                          ? QString()
                          : " Of " + shown(outliers->name) + " it rejects " + percentText(theirs->second) +
                                ".");
    }
    for (const std::string& note : findings.notes) {
        lines << shown(note);
    }
    return lines.size() > 1 ? lines.join('\n') : QString();
}

} // namespace oodscope
