#pragma once

#include "core/report.h"

#include <ostream>

// The snapshot must have a model.
namespace oodscope {

void printModel(std::ostream& stream, const Snapshot& snapshot);
void printModelDetails(std::ostream& stream, const Snapshot& snapshot);
void printResults(std::ostream& stream, const Snapshot& snapshot, const Report& report, double keep);
/// The first few, and how many more there are.
void printProblems(std::ostream& stream, const std::string& folder, const std::vector<Problem>& problems);

} // namespace oodscope
