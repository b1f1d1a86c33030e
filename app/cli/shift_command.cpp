#include "app/cli/shift_command.h"

#include "app/cli/evaluation.h"
#include "app/cli/preparation.h"
#include "app/cli/set_inputs.h"
#include "app/cli/shift_tables.h"
#include "app/cli/slow_progress.h"
#include "app/cli/summary.h"
#include "app/cli/waiting.h"
#include "core/error.h"
#include "pipeline/shift/shift_run.h"
#include "pipeline/threshold.h"

namespace oodscope {
namespace {

struct ShiftCommand {
    ScoreCommand score;
    std::string set;
    ShiftRequest request;
    std::filesystem::path json;
};

void addShiftOptions(CLI::App& app, ShiftCommand& shift) {
    ScoreCommand& score = shift.score;
    app.add_option("model", score.model.path, "As for score")->required()->type_name("PATH");
    addDevice(app, score.model.device);
    addPrecision(app, "--precision", score.model.precision);
    addInputFlags(app, "--", score.model);
    for (const Role role : allRoles) {
        app.add_option("--" + std::string(nameOf(role)), score.paths[role],
                       "A set in this role, as for score")
            ->allow_extra_args(false)
            ->type_name("DIR");
    }
    app.add_option("--labels", score.labels, "As for score")->type_name("FILE");
    app.add_option("--set", shift.set, "The set to corrupt [the first id set, or else the first audit set]")
        ->type_name("NAME");
    const auto kinds = byName<CorruptionKind>(corruptionNames);
    const auto keepNamed = [&chosen = shift.request.kinds](const std::vector<std::string>& names) {
        std::erase_if(chosen,
                      [&](CorruptionKind kind) { return std::ranges::count(names, nameOf(kind)) == 0; });
    };
    app.add_option_function<std::vector<std::string>>("--kinds", keepNamed, "The corruptions to try [all]")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(kinds));
    app.add_option("--images", shift.request.mostImages, "Take a fair sample of this many images [all]")
        ->check(CLI::Range(1, INT_MAX));
    app.add_option("--seed", shift.request.seed, "Fixes the corruptions' chance")->capture_default_str();
    app.add_option("--bins", score.results.bins, "Bins for ECE")->capture_default_str();
    addOutput(app, "--json", shift.json, "Write every figure for each kind and severity");
    addBoxFlags(*app.add_option_group("A detector's boxes"), score.results.boxes);
    addScoreAndGoalFlags(app, score.results);
}

SetId setToCorrupt(const Snapshot& snapshot, const std::string& name) {
    for (const Role role : {Role::Id, Role::Audit, Role::Fit}) {
        for (const SetView& set : snapshot.sets) {
            if (set.role == role && (name.empty() || set.name == name)) {
                return set.id;
            }
        }
    }
    throw InputError(name.empty() ? "Give the images to corrupt with --id or --audit."
                                  : "--set: no id, audit or fit set is named " + name + ".");
}

void run(ShiftCommand command) {
    const ScoreCommand& score = command.score;
    checkFiles({.json = command.json}, {score.model.path, score.model.classesFile, score.labels});
    Session session;
    session.pause();
    if (const std::string obstacle = whyNoShift(*opened(session, score.model)); !obstacle.empty()) {
        throw InputError(obstacle);
    }
    addSetsAndLabels(session, score);
    if (settled(session)->boxes && score.labels.empty()) {
        std::cerr << "For precision, D-ECE and AP, give COCO annotations with --labels.\n";
    }
    checkFilesAgainst(*settled(session), {.json = command.json});
    command.request.set = setToCorrupt(*settled(session), command.set);
    const SnapshotPtr snapshot = Evaluation(session, score.results).run().snapshot;
    if (const std::string obstacle = whyNoShift(*snapshot); !obstacle.empty()) {
        throw InputError(obstacle);
    }
    const SetView& set = *snapshot->find(command.request.set);
    printProblems(std::cerr, set.name, *set.failures);

    ShiftRun work(snapshot, command.request);
    SlowProgress progress("Corrupted and scored");
    ShiftStudy study;
    do {
        study = work.advance(snapshot, std::chrono::seconds(2));
        progress(study.done, study.total);
    } while (!study.isFinished());

    const CutChoice choice = chooseCut(*snapshot, score.results.goal);
    ShiftFindings findings = findingsOf(study, choice.value());
    if (findings.images == 0) {
        throw InputError("No image in " + set.name + " could be used.");
    }
    if (!choice.remark.empty()) {
        findings.notes.push_back(choice.remark);
    }
    printShift(std::cout, findings);
    std::cout.flush();
    if (!command.json.empty()) {
        exportShift(findings, command.json);
    }
}

} // namespace

void addShiftCommand(CLI::App& app, Command& chosen) {
    const auto shift = std::make_shared<ShiftCommand>();
    CLI::App& options =
        *app.add_subcommand("shift", "Measure a model on a set under each corruption and severity");
    addShiftOptions(options, *shift);
    options.callback([shift, &chosen] { chosen = Job([shift] { run(*shift); }); });
}

} // namespace oodscope
