#pragma once

#include "core/findings.h"

#include <ostream>

// The parts of the summary that are about the user's files. Each prints nothing when there is nothing to say.
namespace oodscope {

/// The sub-folders that are no classes, most often flagged first.
void printFolderGroups(std::ostream& stream, const Findings& findings);
/// The label mapping that is offered, or was accepted.
void printMapping(std::ostream& stream, const Findings& findings);
void printOverlaps(std::ostream& stream, const Findings& findings);

} // namespace oodscope
