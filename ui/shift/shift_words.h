#pragma once

#include "core/shift_findings.h"

#include <QString>

namespace oodscope {

/// The sets that can be corrupted, the held-out ones first.
std::vector<const SetView*> setsToCorrupt(const Snapshot& snapshot);

/// What to add, or to wait for, before that set can be studied; empty when nothing is missing.
QString hintForShift(const Snapshot& snapshot, const SetView* set);

/// The figures of the highest severity in sentences, of one kind or of the mean, and the study's notes.
QString shiftSummary(const ShiftFindings& findings, std::optional<CorruptionKind> kind,
                     const SetView* outliers);

} // namespace oodscope
