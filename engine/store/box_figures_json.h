#pragma once

#include "core/box_findings.h"
#include "formats/json.h"

namespace oodscope {

/// The settings, the calibrator and the classes.
OrderedJson describeBoxes(const BoxFindings& findings);
/// The keys that a set gains.
OrderedJson describeBoxes(const BoxFindings& findings, const SetBoxFindings& set);

/// The whole document, for a results file.
void writeJson(std::ostream& stream, const BoxFindings& findings);

} // namespace oodscope
