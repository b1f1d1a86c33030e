#pragma once

#include "core/reliability.h"
#include "core/threshold_goal.h"
#include "pipeline/session.h"

#include <map>
#include <variant>

namespace oodscope {

/// Stands, in a list of scores, for every available one that does not run the model again.
inline constexpr std::string_view allScores = "all";

/// An empty path is not written.
struct OutputFiles {
    std::filesystem::path csv;
    std::filesystem::path json;
    std::filesystem::path threshold;
};

/// Sets to make from the given ones.
struct Derivations {
    std::vector<std::string> heldOut; ///< Sub-folders or images of an id set.
    std::optional<double> fitShare;
    std::uint64_t seed = 0;
    std::vector<StandIn> standIns;
};

/// How results are judged and where they go.
struct ResultOptions {
    std::vector<std::string> scores; ///< As they were named; the first gives the verdict.
    bool picksBest = false;
    bool acceptsMapping = false;
    ScoreSettings settings;
    ThresholdGoal goal;
    Temperature temperature; ///< Its value is yet to be found when it isFitted.
    int bins = Snapshot().bins;
    Binning binning = Binning::EqualWidth;
    Derivations derivations;
    OutputFiles files;
};

struct DemoCommand {
    DemoModel model = DemoModel::DeConf;
    bool againstTwin = false;
    ResultOptions results;
};

struct InfoCommand {
    ModelRequest model;
};

struct ScoreCommand {
    ModelRequest model;
    ModelRequest against; ///< With an empty path, there is no second model.
    std::map<Role, std::vector<std::filesystem::path>> paths; ///< Folders and image files.
    std::filesystem::path dataset;
    std::filesystem::path labels;
    ResultOptions results;
};

struct ApplyCommand {
    std::filesystem::path threshold;
    ModelRequest model;
    std::filesystem::path folder;
    OutputFiles files;
};

/// The call was for help or was wrong, and that has been printed.
struct Answered {
    bool wasWrong = false;
};

/// A command that keeps its options and its work in a file of its own.
using Job = std::function<void()>;

using Command = std::variant<Answered, DemoCommand, InfoCommand, ScoreCommand, ApplyCommand, Job>;

Command parseCommandLine(int argc, char** argv);

/// Results go to standard output and progress to standard error. They throw InputError for unusable input.
void run(const DemoCommand& command);
void run(const InfoCommand& command);
void run(const ScoreCommand& command);
void run(const ApplyCommand& command);
inline void run(const Job& job) {
    job();
}

} // namespace oodscope
