#pragma once

#include "pipeline/session.h"
#include "pipeline/threshold.h"
#include "pipeline/training.h"

#include <map>
#include <variant>

namespace oodscope {

/// How results are judged and where they go.
struct ResultOptions {
    std::vector<std::string> scores{
        "auto"}; ///< The first gives the verdict; "all" stands for every available one.
    double keep = defaultKeep;
    std::optional<double> threshold; ///< In place of `keep`.
    int bins = Snapshot().bins;
    std::filesystem::path csv;
    std::filesystem::path json;
};

struct DemoCommand {
    DemoModel model = DemoModel::DeConf;
    ResultOptions results;
};

struct InfoCommand {
    ModelRequest model;
};

struct ScoreCommand {
    ModelRequest model;
    std::map<Role, std::vector<std::filesystem::path>> folders;
    ResultOptions results;
};

/// The call was for help or was wrong, and that has been printed.
struct Answered {
    bool wasWrong = false;
};

using Command = std::variant<Answered, DemoCommand, InfoCommand, ScoreCommand, TrainingRequest>;

Command parseCommandLine(int argc, char** argv);

/// Results go to standard output and progress to standard error. They throw InputError for unusable input.
void run(const DemoCommand& command);
void run(const InfoCommand& command);
void run(const ScoreCommand& command);
void run(const TrainingRequest& command);

} // namespace oodscope
