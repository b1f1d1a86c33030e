#pragma once

#include "core/job_control.h"
#include "core/review.h"

// What is wrong with the images of a snapshot. Unless it says quick, call it off the interface thread.
namespace oodscope {

/// Names all that an audit depends on. Empty until the model has seen every image. Quick.
std::string auditBasisOf(const Snapshot& snapshot);

enum class AuditDepth : std::uint8_t { Checks, ChecksAndMap };

/// The snapshot must have a basis. It takes over what still holds of `earlier`, which may be null, and keeps
/// its slow steps in the cache. Throws Cancelled.
std::shared_ptr<const Audit> auditOf(const Snapshot& snapshot, AuditDepth depth,
                                     const JobControl& control = {}, const Audit* earlier = nullptr);

/// `audit` has the snapshot's basis, or is null; so may `marks` be.
Review reviewOf(SnapshotPtr snapshot, std::shared_ptr<const Audit> audit, std::shared_ptr<const Marks> marks,
                std::optional<double> threshold);

/// The marks that drop the images with a finding. Of copies one stays: the largest in its set, and for a leak
/// those in the first set by role. An image that has a mark keeps it.
MarkEdits dropsFor(const Review& review, Finding finding, std::optional<SetId> scope);

/// The marks that give each unmarked label error its suggested class.
MarkEdits relabelsFor(const Review& review, std::optional<SetId> scope);

/// Whether most of the labels that a head would learn from are none of the model's classes.
bool hasOtherClassesThanModel(const Snapshot& snapshot);

struct NearImage {
    ImageRef image;
    double cosine = 0;
};

/// The images whose features point most nearly its way, the nearest first: among the ID images, or else the
/// fit images, or else its own set. None for a model that gives no features.
std::vector<NearImage> nearestFamiliar(const Snapshot& snapshot, ImageRef image, std::size_t count);

} // namespace oodscope
