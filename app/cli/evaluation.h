#pragma once

#include "app/cli/commands.h"
#include "core/findings.h"

namespace oodscope {

/// One model's way from a paused session, which has its model and sets, to its findings.
class Evaluation {
public:
    /// Asks for the scores and settings, and throws for what is already known to be impossible.
    Evaluation(Session& session, ResultOptions options);

    /// The long part.
    Findings run();

private:
    std::vector<std::size_t> scoresIn(const Snapshot& snapshot) const;
    void checkNamedScores(const Snapshot& snapshot) const;

    Session& session_;
    ResultOptions options_;
};

} // namespace oodscope
