#include "app/cli/commands.h"

#include "app/cli/box_results.h"
#include "app/cli/evaluation.h"
#include "app/cli/issues.h"
#include "app/cli/model_summary.h"
#include "app/cli/preparation.h"
#include "app/cli/set_inputs.h"
#include "app/cli/shard_commands.h"
#include "app/cli/summary.h"
#include "app/cli/table.h"
#include "app/cli/waiting.h"
#include "app/cli/workspace_input.h"
#include "core/error.h"
#include "pipeline/audit_export.h"
#include "pipeline/boxes/box_export.h"
#include "pipeline/export.h"
#include "pipeline/paths.h"
#include "pipeline/threshold_file.h"
#include "pipeline/workspace.h"
#include "resources/demo.h"

#include <format>
#include <iostream>

namespace oodscope {
namespace {

/// The summary is out first, since a file may be standard output too.
void writeFiles(const Findings& findings, const OutputFiles& files, const Marks& newMarks = {}) {
    std::cout.flush();
    if (!files.csv.empty()) {
        exportCsv(*findings.snapshot,
                  {.scores = findings.scores, .goal = findings.goal, .review = findings.review}, files.csv);
    }
    if (!files.json.empty()) {
        exportFindings(findings, files.json);
    }
    if (!files.boxes.empty()) {
        exportBoxes(findings.snapshot, files.boxes);
    }
    if (!files.threshold.empty()) {
        exportThreshold(*findings.snapshot, *findings.goal, files.threshold);
        std::cout << "\nWrote " << printable(files.threshold.string())
                  << ", and its arrays beside it. Keep the two together.\n";
    }
    if (!files.workspace.empty()) {
        Setup setup = *findings.snapshot->setup;
        setup.goal = *findings.goal;
        Workspace workspace(files.workspace, Workspace::Mode::OpenOrCreate);
        workspace.takeOver(setup);
        workspace.addMarks(newMarks);
    }
    if (!files.report.empty()) {
        exportReport(findings, files.report);
    }
    if (!files.kept.empty()) {
        exportKept(*findings.review, files.kept);
    }
    if (!files.cleanCopy.empty()) {
        exportCleanCopy(*findings.review, files.cleanCopy, printingProgress("Copying"));
    }
}

/// A cut in one model's units means nothing for another.
ResultOptions forSecondModel(ResultOptions options) {
    if (std::holds_alternative<FixedCut>(options.goal)) {
        options.goal = KeepShare{};
    }
    options.files = {};
    return options;
}

/// For paused sessions. The first has been given its model and folders; the second, if any, its model.
void scoreAndReport(Session& session, Session* second, const ResultOptions& options, Marks marks = {}) {
    deriveSets(session, options.derivations);
    checkFilesAgainst(*settled(session), options.files);
    Marks saved;
    if (std::filesystem::exists(options.files.workspace)) {
        saved = Workspace(options.files.workspace, Workspace::Mode::OpenOrCreate)
                    .marksUnder(*settled(session)->setup);
        applyEdits(marks, {saved.begin(), saved.end()});
    }
    prepareIssues(session, options);
    Evaluation evaluation(session, options);
    std::optional<Evaluation> secondEvaluation;
    if (second != nullptr) {
        second->mirrorSets(session.snapshot());
        if (settled(*second)->model) {
            secondEvaluation.emplace(*second, forSecondModel(options));
        } else if (!session.snapshot()->boxes) {
            throw InputError("--against: a results file is compared with a detector.");
        }
    }
    Findings findings = evaluation.run();
    if (secondEvaluation) {
        findings.against = std::make_shared<const Findings>(secondEvaluation->run());
    }
    if (second != nullptr && findings.boxes) {
        findings.boxes =
            std::make_shared<const BoxFindings>(boxFindingsOn(findings.snapshot, settled(*second)));
    }
    findings.review = reviewFor(findings, options, std::move(marks));
    printFindings(std::cout, findings);
    if (findings.review) {
        printIssues(std::cout, *findings.review);
    }
    Marks newMarks = findings.review ? *findings.review->marks : Marks();
    std::erase_if(newMarks, [&](const auto& entry) { return saved.contains(entry.first); });
    writeFiles(findings, options.files, newMarks);
    if (options.issues.mostExcess) {
        checkGate(*findings.review, *options.issues.mostExcess);
    }
}

void openPaused(Session& session, ModelRequest model) {
    session.pause();
    opened(session, std::move(model));
}

} // namespace

void run(const DemoCommand& command) {
    checkFiles(command.results.files, {});
    const auto open = [](Session& session, DemoModel model) {
        session.pause();
        session.openDemo(demoArchive(), model);
    };
    Session session;
    open(session, command.model);
    std::optional<Session> twin;
    if (command.againstTwin) {
        open(twin.emplace(), command.model == DemoModel::Plain ? DemoModel::DeConf : DemoModel::Plain);
    }
    scoreAndReport(session, twin ? &*twin : nullptr, command.results);
}

void run(const InfoCommand& command) {
    Session session;
    const SnapshotPtr snapshot = opened(session, command.model);
    if (!snapshot->model) {
        throw InputError(command.model.path.string() +
                         " holds a detector's results, and no model. Give it to score, with --labels.");
    }
    printModelDetails(std::cout, *snapshot);
}

void run(ScoreCommand command) {
    checkFiles(command.results.files, {command.model.path, command.model.classesFile, command.against.path,
                                       command.against.classesFile, command.labels});
    // A shard's outputs go beside its workspace, and a cluster's home folders are small.
    command.model.useCache &= !command.shard;
    Session session;
    Marks marks;
    if (kindOf(command.model.path) == PathKind::Workspace) {
        marks = restoreWorkspace(session, command);
    } else {
        openPaused(session, command.model);
    }
    std::optional<Session> second;
    if (!command.against.path.empty()) {
        ModelRequest against = command.against;
        against.device = command.model.device;
        against.useCache = command.model.useCache;
        openPaused(second.emplace(), std::move(against));
    }
    addSetsAndLabels(session, command);
    if (!settled(session)->model) {
        reportResults(session, second ? &*second : nullptr, command);
        return;
    }
    if (command.shard) {
        if (!marks.empty()) {
            throw InputError(
                "A shard cannot hold the review marks of " + command.model.path.string() +
                ". Give the model and its folders instead, and merge with --save to that workspace.");
        }
        runShard(session, *command.shard, command.results.files.workspace);
        return;
    }
    scoreAndReport(session, second ? &*second : nullptr, command.results, std::move(marks));
}

void run(const ApplyCommand& command) {
    checkFiles(command.files, {command.threshold, command.model.path});
    const std::shared_ptr<const DecisionRule> rule = readThreshold(command.threshold);
    ModelRequest model = command.model;
    model.preprocessing = PreprocessingChoices::allOf(rule->preprocessing);
    Session session;
    openPaused(session, std::move(model));
    if (!settled(session)->model) {
        throw InputError(
            "A threshold file is applied with its model. A results file has no scores for whole images.");
    }
    session.applyRule(rule);
    settled(session);
    addPaths(session, {command.folder}, Role::Audit);
    checkFilesAgainst(*settled(session), command.files);
    const SnapshotPtr snapshot = finish(session, [&](const Snapshot& now) {
        if (const std::string& reason = now.scores[now.chosenScore].unavailable; !reason.empty()) {
            throw InputError(std::format("The score of {} is not available. {}", rule->name, reason));
        }
    });
    if (snapshot->rule != rule || snapshot->scores[snapshot->activeScore].id != rule->score) {
        throw std::runtime_error(rule->name + " did not stay in force, so there are no verdicts.");
    }
    const Findings findings = findingsOn(snapshot, {.goal = FixedCut{rule->cut}});
    printApplication(std::cout, findings);
    writeFiles(findings, command.files);
}

} // namespace oodscope
