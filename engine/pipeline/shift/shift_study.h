#pragma once

#include "core/shift_findings.h"

#include <limits>

// What corruptions do to a whole set. Each image is corrupted at the model's input size, as ImageNet-C's are.
// For a detector it is corrupted at its own size, and by one of the kinds alone, as in CorCOCO.
namespace oodscope {

struct ShiftRequest {
    SetId set{};
    std::vector<CorruptionKind> kinds{allCorruptionKinds.begin(), allCorruptionKinds.end()}; ///< Each once.
    std::size_t mostImages = std::numeric_limits<std::size_t>::max();
    std::uint64_t seed = 0;

    bool operator==(const ShiftRequest&) const = default;
};

/// The images so far under one corruption.
struct ShiftCell {
    ShiftFigures figures; ///< Those that need no threshold.
    /// Sorted, and empty for a pooled score.
    std::vector<double> scores;
    std::vector<double> scoresOfRight;
    std::vector<double> scoresOfWrong;
};

/// Immutable. Images come in a shuffled order, so an unfinished study is of a fair sample.
struct ShiftStudy {
    SnapshotPtr snapshot;
    ShiftRequest request;
    std::size_t done = 0;
    std::size_t failed = 0; ///< Among those done. They are in no figure.
    std::size_t total = 0;
    /// The clean images, then each of the request's kinds by rising severity. For a detector: the clean
    /// images, each severity, and then each image at a severity of its own.
    std::vector<ShiftCell> cells;

    bool isFinished() const { return done == total; }
};

/// Binary searches, so it may run on every mouse move. The threshold is on the study's score.
ShiftFindings findingsOf(const ShiftStudy& study, std::optional<double> threshold);

/// Replaces the file whole or not at all.
void exportShift(const ShiftFindings& findings, const std::filesystem::path& file);

} // namespace oodscope
