#pragma once

#include "core/snapshot.h"
#include "pipeline/threshold.h"

#include <QString>

// What to add when a view has nothing to show. Each is empty when nothing is missing.
namespace oodscope {

QString hintForScores(const Snapshot& snapshot);
QString hintForThreshold(const Snapshot& snapshot, const CutChoice& choice);
QString hintForDetection(const Snapshot& snapshot);
QString hintForCalibration(const Snapshot& snapshot);
QString hintForDecomposition(const Snapshot& snapshot);

/// The mark on figures that come from only some of the images.
QString partialMark(const SetCounts& counts);

} // namespace oodscope
