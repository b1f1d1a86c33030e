#include "app/cli/workspace_input.h"

#include "app/cli/table.h"
#include "app/cli/waiting.h"
#include "core/error.h"
#include "core/file_paths.h"
#include "pipeline/stored_cut.h"
#include "pipeline/workspace.h"
#include "resources/demo.h"

#include <iostream>
#include <utility>

namespace oodscope {
namespace {

bool changesPrecision(const ScoreCommand& command, const RunSetup& run) {
    return command.flags.contains("--precision") && command.model.precision.format != run.precision.format;
}

void takeUnstated(ScoreCommand& command, const Setup& setup) {
    const auto isUnstated = [&](std::initializer_list<std::string> flags) {
        return std::ranges::none_of(flags,
                                    [&](const std::string& flag) { return command.flags.contains(flag); });
    };
    ResultOptions& results = command.results;
    if (isUnstated({"--scores", "--pick-best"})) {
        results.scores = {setup.score};
    }
    const bool changesHead =
        setup.run && results.issues.fitsHead.value_or(setup.run->wantsHead) != setup.run->wantsHead;
    if (isUnstated({"--temperature"}) && !changesHead) {
        results.temperature = setup.temperature;
    }
    if (isUnstated({"--bins"})) {
        results.bins = setup.bins;
    }
    const BoxSettings given = std::exchange(results.boxes, setup.boxes);
    const auto takeGiven = [&](const char* flag, auto setting) {
        if (command.flags.contains(flag)) {
            results.boxes.*setting = given.*setting;
        }
    };
    takeGiven("--box-score", &BoxSettings::leastScore);
    takeGiven("--box-iou", &BoxSettings::leastIou);
    takeGiven("--box-bins", &BoxSettings::bins);
    takeGiven("--calibrator", &BoxSettings::calibrator);
    if (isUnstated({"--rtl-base"})) {
        results.settings.rtlBase = setup.settings.rtlBase;
    }
    for (const ScoreParameter& parameter : scoreParameters) {
        if (isUnstated({flagOf(parameter)})) {
            results.settings.*parameter.value = setup.settings.*parameter.value;
        }
    }
    if (!isUnstated({"--keep", "--keep-confidently", "--max-error", "--threshold", "--outlier-rate"})) {
        return;
    }
    results.goal = setup.goal;
    // A number means something to one score of one model only.
    const bool isOtherScale =
        results.scores != std::vector{setup.score} || results.settings != setup.settings ||
        command.model.preprocessing != PreprocessingChoices() ||
        (setup.run && changesPrecision(command, *setup.run)) || changesHead ||
        !isUnstated({"--fit", "--id", "--split", "--hold-out", "--labels", "--dataset"});
    if (isOtherScale && std::holds_alternative<FixedCut>(setup.goal)) {
        throw InputError("The workspace's threshold is a fixed number, which these flags would leave "
                         "meaningless. Give --keep or --threshold too.");
    }
}

} // namespace

Marks restoreWorkspace(Session& session, ScoreCommand& command) {
    const BoxSettings boxFlags = command.results.boxes;
    Workspace workspace(command.model.path, Workspace::Mode::Open);
    Setup setup = workspace.setup(command.movedTo);
    if (!setup.resultsFile.empty()) {
        takeUnstated(command, setup);
        session.restore(std::make_shared<const Setup>(std::move(setup)), {});
        return {};
    }
    if (!setup.run) {
        throw InputError(command.model.path.string() +
                         " has no model. Open one in the window, and save it again.");
    }
    RunSetup& run = *setup.run;
    command.results.issues.fitsHead = command.results.issues.fitsHead.value_or(run.wantsHead);
    const ResultOptions given = command.results;
    takeUnstated(command, setup);
    if (!command.labels.empty()) {
        setup.labelFile.clear();
    }
    run.useCache = command.model.useCache;
    if (command.model.preprocessing != PreprocessingChoices()) {
        run.preprocessing = command.model.preprocessing.over(run.preprocessing);
        run.checked.reset();
    }
    if (command.flags.contains("--device")) {
        run.device = command.model.device;
    }
    if (changesPrecision(command, run)) {
        run.precision = command.model.precision;
    }
    if (!command.model.classesFile.empty()) {
        if (!areOneFile(run.classesFile, command.model.classesFile)) {
            setup.labelMapping.clear();
        }
        run.classesFile = command.model.classesFile;
    }
    for (const SetSetup& set : setup.sets) {
        if (set.root != set.images->root) {
            std::cerr << printable("The set " + set.name + " is read from " + set.root.string() + ".")
                      << '\n';
        }
    }
    const auto stored = std::make_shared<const Setup>(std::move(setup));
    session.pause();
    session.restore(stored, demoArchive());
    if (const SnapshotPtr now = session.wait(); now->setup->missingSets > 0 && now->model) {
        const SetSetup& set = now->setup->sets.back();
        throw InputError("The set " + set.name + " is no longer in " + set.root.string() +
                         ". Say where it is with --moved-to.");
    }
    const SnapshotPtr restored = settled(session);
    if (restored->rule) {
        // The threshold file may have been exported again since.
        Setup ruled = *restored->setup;
        ruled.goal = FixedCut{restored->rule->cut};
        command.results = given;
        takeUnstated(command, ruled);
    } else if (std::holds_alternative<FixedCut>(command.results.goal) &&
               !command.flags.contains("--threshold") &&
               !hasSameScale(*stored, *restored->setup, restored->model->layout)) {
        command.results.goal = {};
    }
    if (restored->setup->run->hash != stored->run->hash && !command.flags.contains("--temperature")) {
        command.results.temperature = {};
    }
    // A workspace keeps the settings for boxes when a classifier takes its detector's place.
    if (!restored->boxes) {
        command.results.boxes = boxFlags;
    }
    return *workspace.marks();
}

} // namespace oodscope
