#pragma once

#include "core/lab_edits.h"
#include "pipeline/inspection.h"
#include "pipeline/lab/lab_image.h"
#include "pipeline/lab/uniform_distance.h"

#include <stop_token>

// One image, edited and put before a model. All that takes a LabScene runs the model, so call it off the
// interface thread. It does not wait for the session, and throws InputError with a sentence.
namespace oodscope {

struct LabScene {
    std::shared_ptr<const LabImage> image;
    std::shared_ptr<const LabImage> partner; ///< What a blend fades into. Never null.
    LabEdits edits;

    LabScene with(const LabEdits& other) const { return {image, partner, other}; }
    bool operator==(const LabScene&) const = default;
};

/// What one model makes of the edited image.
struct LabReading {
    Picture picture;
    Inspection evidence; ///< With no percentiles.
    double entropy = 0;
    UniformDistance distance;
    std::optional<double> score; ///< The snapshot's active one; none when that is pooled.
    /// A PROSER head's probability for "unknown", as one more class beside the others.
    std::optional<double> unknown;
    bool answersUnknown = false;
    std::optional<double> uncertainty; ///< An evidential head's.

    const ClassEvidence& top() const { return evidence.topClasses.front(); }
};

struct LabTrace {
    Knob knob = Knob::Rotate;
    std::vector<int> positions;
    std::vector<std::vector<LabReading>> readings; ///< For each model, then each position. With no pictures.
};

/// What the lab's plot shows: one quantity along a knob, or the distance from the uniform distribution.
enum class LabPlot : std::uint8_t { Confidence, Score, Entropy, H, G, Distance };

/// Indexed by the enumeration's values.
inline constexpr std::array<std::string_view, 6> labPlotNames{"confidence", "score", "entropy",
                                                              "h",          "g",     "distance"};

/// A sentence that says what to add; empty when the model can class pictures that are in no set.
std::string whyNoOwnClassifier(const Snapshot& snapshot);
/// Whether the two give every picture the same reading.
bool readAlike(const Snapshot& one, const Snapshot& other);

/// The gradient of the active score at the edited image, before its push.
PixelSlopes pushDirection(const Snapshot& snapshot, const LabScene& scene);

/// `direction` is read only when the scene has a push. It may be another model's, so that both see the same.
LabReading readLab(const SnapshotPtr& snapshot, const LabScene& scene, const PixelSlopes& direction);

/// Where the score is steepest, in the picture that the model is given.
HeatMap labSaliency(const Snapshot& snapshot, const LabScene& scene, const PixelSlopes& direction);

/// Readings along the knob's whole range. A push follows the first model's gradient. Throws Cancelled.
LabTrace traceLab(std::span<const SnapshotPtr> models, const LabScene& scene, Knob knob,
                  const std::stop_token& stop);

} // namespace oodscope
