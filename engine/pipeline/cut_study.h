#pragma once

#include "core/share.h"
#include "core/snapshot.h"
#include "pipeline/selection.h"

#include <memory>
#include <optional>
#include <vector>

namespace oodscope {

/// The labelled ID images on one side of a cut.
struct Accuracy {
    std::size_t images = 0;
    std::size_t wrong = 0;

    /// The share that is right. None with no images.
    std::optional<Estimate> share() const;
};

struct AccuracyAtCut {
    Accuracy accepted;
    Accuracy flagged;
    Accuracy all;

    /// There are labelled images.
    double coverage() const { return static_cast<double>(accepted.images) / static_cast<double>(all.images); }
};

struct RiskPoint {
    double cut = 0;
    double coverage = 0; ///< The share of the labelled ID images that is accepted.
    Estimate risk;       ///< The share of those that is misclassified.
};

struct ClassRejection {
    std::int32_t classIndex = noLabel;
    std::size_t images = 0;
    std::size_t flagged = 0;
    std::shared_ptr<const PickedImages> members; ///< Flagged or not.
};

struct ClassRejections {
    bool byLabel = false;                ///< If not, by the predicted class: the set has no labels.
    std::vector<ClassRejection> classes; ///< Those that have images, the most rejected first.
};

/// Nearest first, from all sets but fit.
struct NearCut {
    std::vector<ImageRef> flagged;
    std::vector<ImageRef> accepted;
};

/// A snapshot's images, ordered so that every question about a cut is binary searches. Cheap to copy.
class CutStudy {
public:
    /// It sorts, so call it off the interface thread.
    explicit CutStudy(SnapshotPtr snapshot);

    const SnapshotPtr& snapshot() const { return snapshot_; }
    AccuracyAtCut accuracyAt(double cut) const;
    /// By rising coverage, equal scores as one step, thinned to about 500 points. Empty with no labels.
    const std::vector<RiskPoint>& riskCurve() const;
    ClassRejections classesAt(SetId set, double cut) const;
    NearCut imagesNear(double cut, std::size_t mostEachSide) const;

private:
    struct Orderings;

    SnapshotPtr snapshot_;
    std::shared_ptr<const Orderings> orderings_;
};

} // namespace oodscope
