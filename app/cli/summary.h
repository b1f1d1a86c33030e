#pragma once

#include "core/findings.h"

#include <ostream>

namespace oodscope {

void printFindings(std::ostream& stream, const Findings& findings);
/// For one set, judged by the threshold file in force.
void printApplication(std::ostream& stream, const Findings& findings);
/// The first few, and how many more there are.
void printProblems(std::ostream& stream, const std::string& folder, const std::vector<Problem>& problems);

} // namespace oodscope
