#pragma once

#include "core/precision_trial.h"
#include "formats/json_field.h"

// Workspaces and threshold files both hold these records, so no key may change its meaning.
namespace oodscope {

/// What a trial showed, without its subject, sample and ranges. Null for none.
OrderedJson recordOfCheck(const Precision& precision);
/// Throws FileFault, like the next.
PrecisionTrial checkIn(const JsonField& record);

/// From the name of a format.
NumberFormat formatIn(const JsonField& name);

/// All of it.
Json recordOf(const Precision& precision);
Precision precisionIn(const JsonField& record);

} // namespace oodscope
