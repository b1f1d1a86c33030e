#pragma once

#include "app/cli/commands.h"
#include "core/findings.h"
#include "core/marks.h"

#include <ostream>

namespace oodscope {

/// An audit set has more flagged images than --max-excess allows.
class GateFailed : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// For a paused session that has its model and sets. Refuses what they cannot give, and fits a head where one
/// is asked for or called for, which takes a run of the model.
void prepareIssues(Session& session, const ResultOptions& options);

/// Runs the checks if they are asked for, and adds the marks that the options make. Null when there is
/// nothing to review.
std::shared_ptr<const Review> reviewFor(const Findings& findings, const ResultOptions& options, Marks marks);

void printIssues(std::ostream& stream, const Review& review);

/// Throws GateFailed.
void checkGate(const Review& review, double mostExcess);

} // namespace oodscope
