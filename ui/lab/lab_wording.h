#pragma once

#include "pipeline/lab/lab.h"

#include <QColor>
#include <QString>

namespace oodscope {

/// The colour of the window's model, or of the second.
QColor modelColour(std::size_t model);
/// In per cent, and never rounded to 0 or 100.
QString chanceText(double probability);
/// The predicted class, or "unknown".
QString answerText(const Snapshot& snapshot, const LabReading& reading);
/// "Gaussian noise"
QString corruptionText(CorruptionKind kind);

} // namespace oodscope
