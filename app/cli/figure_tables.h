#pragma once

#include "core/findings.h"

#include <ostream>

// Each prints an empty line and a table, or nothing when it has no rows.
namespace oodscope {

void printHeldOutRates(std::ostream& stream, const Findings& findings);
void printCalibration(std::ostream& stream, const Findings& findings);
void printDetection(std::ostream& stream, const Findings& findings);
/// Two models' AUROC and TNR, for the scores and sets that both have.
void printSideBySide(std::ostream& stream, const Findings& first, const Findings& second);

} // namespace oodscope
