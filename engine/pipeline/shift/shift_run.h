#pragma once

#include "pipeline/shift/shift_study.h"

#include <chrono>
#include <stop_token>

namespace oodscope {

/// Works out a ShiftStudy a slice at a time, on all cores. It keeps the model's outputs up to 256 MB, so that
/// another score, other labels or other bins need not run the model again. Use it off the interface thread,
/// from one thread at a time.
class ShiftRun {
public:
    /// The snapshot's model is a detector or has its own classifier, and has scored the set.
    ShiftRun(const SnapshotPtr& snapshot, ShiftRequest request);
    ~ShiftRun();
    ShiftRun(const ShiftRun&) = delete;
    ShiftRun& operator=(const ShiftRun&) = delete;

    /// Whether a later snapshot still has its model and its images. Any thread may ask at any time.
    bool suits(const Snapshot& snapshot, const ShiftRequest& request) const;

    /// Starts no image once `slice` is over. A stop ends it sooner, and loses only the images under way.
    ShiftStudy advance(const SnapshotPtr& snapshot, std::chrono::milliseconds slice,
                       const std::stop_token& stop = {});

private:
    struct Work;
    SnapshotPtr origin_;
    ShiftRequest request_;
    std::unique_ptr<Work> work_;
};

/// Why the snapshot's model cannot be studied; empty when it can.
std::string whyNoShift(const Snapshot& snapshot);

/// The one that a detector's study gives that image.
CorruptionKind drawnKindOf(const Snapshot& snapshot, ImageRef image, const ShiftRequest& request);

/// One of the set's images as the study sees it, from clean to the highest severity. It decodes a file, and
/// throws InputError.
std::vector<Picture> shiftExamples(const Snapshot& snapshot, ImageRef image, CorruptionKind kind,
                                   std::uint64_t seed);

} // namespace oodscope
