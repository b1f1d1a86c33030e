#pragma once

#include "core/job_control.h"
#include "core/precision_trial.h"
#include "model/precisions.h"
#include "pipeline/work/scoring_job.h"

// Calibrating a lesser precision on the user's images, and holding it against fp32.
namespace oodscope {

inline constexpr std::size_t leastImagesForPrecision = 24;

/// Fit images first, then id, then audit, and never outliers. It goes by the names of the folders and files
/// alone, so that every order of the sets, every machine and every shard gives the same one.
class PrecisionSample {
public:
    /// The sets must outlive this.
    PrecisionSample(std::span<const SetView* const> sets, PixelSize input);

    bool isEnough() const { return chosen_.size() >= leastImagesForPrecision; }
    /// Whether an earlier trial stands. New images do not undo one, unless they are of a better role or it
    /// had too few; and one that holds what is now an outlier never stands.
    bool upholds(const PrecisionTrial& trial) const;

    /// Throws Cancelled, or an InputError when too few of the images can be scored.
    Precision tryOut(NumberFormat format, const Precisions& precisions, const ModelInfo& model,
                     const JobControl& control) const;

private:
    struct Candidate {
        Role role = Role::Fit;
        std::uint64_t key = 0;
        WorkItem item;
    };

    std::vector<const SetView*> sets_;
    std::vector<Candidate> chosen_;
};

} // namespace oodscope
