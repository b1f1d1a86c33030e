#pragma once

#include "core/finding.h"
#include "core/reliability.h"
#include "core/shard.h"
#include "core/threshold_goal.h"
#include "pipeline/session.h"

#include <map>
#include <set>
#include <variant>

namespace oodscope {

/// Stands, in a list of scores, for every available one that does not run the model again.
inline constexpr std::string_view allScores = "all";

/// An empty path is not written.
struct OutputFiles {
    std::filesystem::path csv;
    std::filesystem::path json;
    std::filesystem::path threshold;
    std::filesystem::path report;
    std::filesystem::path kept;
    std::filesystem::path cleanCopy;
    std::filesystem::path workspace;
    std::filesystem::path boxes;
};

struct IssueOptions {
    bool areWanted = false;
    std::optional<bool> fitsHead; ///< With none, it depends on the labels.
    std::optional<double> mostExcess;
    std::vector<Finding> drops;
    bool relabels = false;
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
    BoxSettings boxes;
    Derivations derivations;
    IssueOptions issues;
    OutputFiles files;
    std::function<void(const Snapshot&)> check; ///< Optional: see finish().

    bool wantsIssues() const {
        return issues.areWanted || issues.mostExcess || !issues.drops.empty() || issues.relabels ||
               !files.report.empty();
    }
};

/// Of a ScoreParameter or a RecipeParameter.
std::string flagOf(const auto& parameter) {
    std::string flag = "--" + std::string(parameter.key);
    std::ranges::replace(flag, '_', '-');
    return flag;
}

struct DemoCommand {
    DemoModel model = DemoModel::DeConf;
    bool againstTwin = false;
    ResultOptions results;
};

struct InfoCommand {
    ModelRequest model;
};

struct ScoreCommand {
    ModelRequest model;   ///< Its path may be a workspace's.
    ModelRequest against; ///< With an empty path, there is no second model.
    std::map<Role, std::vector<std::filesystem::path>> paths; ///< Folders and image files.
    std::filesystem::path dataset;
    std::filesystem::path labels;
    std::vector<std::filesystem::path> movedTo;
    std::optional<Shard> shard;
    std::set<std::string> flags; ///< Those that were given, which win over a workspace.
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
void run(ScoreCommand command);
void run(const ApplyCommand& command);
inline void run(const Job& job) {
    job();
}

} // namespace oodscope
