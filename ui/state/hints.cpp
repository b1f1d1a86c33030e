#include "ui/state/hints.h"

#include "ui/common/wording.h"
#include "ui/state/readings.h"

namespace oodscope {
namespace {

/// Folders whose names suggest nothing arrive as audit, so the missing set may already be there.
QString withRoleRemark(const Snapshot& snapshot, const QString& hint) {
    return snapshot.has(Role::Audit) ? hint + " Or change a set’s role under Sets." : hint;
}

bool awaitsImagesOf(const Snapshot& snapshot, Role role) {
    return std::ranges::any_of(
        snapshot.sets, [role](const SetView& set) { return set.role == role && set.counts.waiting > 0; });
}

} // namespace

QString hintForScores(const Snapshot& snapshot) {
    if (!snapshot.model) {
        return snapshot.boxes ? "A results file has boxes, but no scores for whole images. See Boxes and "
                                "Calibration, or drop a model."
                              : "Drop a model on the window to score images.";
    }
    if (snapshot.sets.empty()) {
        return "Drop a folder of images on the window.";
    }
    const SetCounts counts = totalCounts(snapshot);
    if (counts.scored > 0) {
        return {};
    }
    return counts.waiting > 0 ? "No image is scored yet."
                              : "No image could be read. The list of failed files gives the reasons.";
}

QString hintForThreshold(const Snapshot& snapshot, const CutChoice& choice) {
    if (choice.cut) {
        return {};
    }
    if (QString hint = hintForScores(snapshot); !hint.isEmpty()) {
        return hint;
    }
    if (snapshot.rule) {
        return shown(choice.remark);
    }
    if (!snapshot.has(Role::Id)) {
        return withRoleRemark(
            snapshot,
            "For a threshold, add an id folder: images of the model’s classes that it was not trained on.");
    }
    if (awaitsImagesOf(snapshot, Role::Id)) {
        return "The threshold appears once enough ID images are scored.";
    }
    return choice.remark.empty() ? "Working out the threshold…" : shown(choice.remark);
}

QString hintForDetection(const Snapshot& snapshot) {
    if (QString hint = hintForScores(snapshot); !hint.isEmpty()) {
        return hint;
    }
    if (hardestOutlierSet(snapshot)) {
        return {};
    }
    QStringList missing;
    if (!snapshot.has(Role::Id)) {
        missing << "an id folder of held-out images";
    }
    if (!snapshot.has(Role::Ood)) {
        missing << "an ood folder of known outliers";
    }
    return missing.isEmpty()
               ? "ROC, TNR and AUROC need scored images in both id and ood."
               : withRoleRemark(snapshot, "For ROC, TNR and AUROC, add " + missing.join(" and ") + ".");
}

QString hintForCalibration(const Snapshot& snapshot) {
    if (QString hint = hintForScores(snapshot); !hint.isEmpty()) {
        return hint;
    }
    if (std::ranges::any_of(snapshot.sets, [](const SetView& set) { return set.calibration.has_value(); })) {
        return {};
    }
    if (snapshot.model->layout.classes == 0) {
        return "Calibration needs a classifier, and this model gives only features.";
    }
    return "Calibration needs labels. Add an id folder with a sub-folder for each class, named as the model "
           "names it. If the model has no class names, drop a text file that lists them.";
}

QString hintForDecomposition(const Snapshot& snapshot) {
    if (snapshot.model && !hasDecomposition(snapshot)) {
        return "This model has no h and g, because its last linear layer could not be found. Open a model "
               "that ends in a linear layer or a DeConf head.";
    }
    return hintForScores(snapshot);
}

QString partialMark(const SetCounts& counts) {
    if (counts.waiting == 0 || counts.scored == 0) {
        return {};
    }
    return QString("Partial: %1 of %2 images")
        .arg(countText(counts.scored), countText(counts.scored + counts.waiting));
}

} // namespace oodscope
