#pragma once

#include "core/corruption.h"
#include "core/snapshot.h"

#include <map>

namespace oodscope {

/// What one corruption does to a set, or the mean over kinds. Confidence is the model's own, with no
/// temperature.
struct ShiftFigures {
    /// These four need labels.
    std::optional<double> accuracy;
    std::optional<double> confidence;
    std::optional<double> ece;
    std::optional<double> eceNoiseFloor;
    /// A detector's. Its `accuracy` is the precision of its kept boxes, and its `ece` their D-ECE.
    std::optional<double> averagePrecision;
    std::optional<double> keptBoxes;
    /// This one needs a threshold, and the next labels too.
    std::optional<double> rejected;
    std::optional<double> acceptedAccuracy;
    /// For each ood set, the chance that a corrupted image scores above one of its images.
    std::map<SetId, double> aurocs;
};

struct ShiftFindings {
    /// From the clean images at 0 to the highest severity.
    using BySeverity = std::array<ShiftFigures, Corruption::highestSeverity + 1>;

    SnapshotPtr snapshot;
    SetId set{};
    std::uint64_t seed = 0;
    std::size_t images = 0; ///< Each figure rests on the same ones.
    std::optional<double> threshold;
    std::map<CorruptionKind, BySeverity> kinds;
    BySeverity mean;
    /// For a detector each image meets one kind, so `kinds` is empty. Here it has one severity too, as in
    /// CorCOCO.
    std::optional<ShiftFigures> mixed;
    std::map<SetId, double> outliersRejected; ///< For each ood set, with a threshold.
    std::vector<std::string> notes;
};

} // namespace oodscope
