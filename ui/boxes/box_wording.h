#pragma once

#include "core/box_study.h"

#include <QPen>
#include <QString>

// How a box is named and drawn, the same in every view. An outcome has a sign and a line of its own, so that
// it never rests on colour.
namespace oodscope {

QString boxCountText(std::size_t count);
/// "✓ Matched"
QString outcomeText(BoxOutcome outcome);
QString outcomeExplanation(BoxOutcome outcome);
QPen outcomePen(BoxOutcome outcome, double width);
/// "✓ 0.98", or "○ missed".
QString shortVerdict(const BoxEntry& entry);
QString classNameOf(const BoxStudy& study, const BoxEntry& entry);

/// What to add before any box can be shown; empty when nothing is missing.
QString hintForBoxes(const Snapshot& snapshot);

} // namespace oodscope
