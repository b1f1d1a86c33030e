#include "app/cli/commands.h"

#include "app/cli/summary.h"
#include "app/cli/table.h"
#include "core/error.h"
#include "pipeline/export.h"
#include "resources/demo.h"

#include <chrono>
#include <format>
#include <future>
#include <iostream>

namespace oodscope {
namespace {

/// Waits for the session, and throws what it refused.
SnapshotPtr settled(Session& session) {
    SnapshotPtr snapshot = session.wait();
    if (snapshot->refusals.empty()) {
        return snapshot;
    }
    const Refusal& refusal = snapshot->refusals.front();
    if (refusal.causedByInput) {
        throw InputError(refusal.message);
    }
    throw std::runtime_error(refusal.message);
}

/// Whole lines, ever further apart, so that a terminal and a log file both stay readable.
SnapshotPtr scoreWithProgress(Session& session) {
    session.resume();
    auto result = std::async(std::launch::async, settled, std::ref(session));
    using std::chrono::seconds;
    for (seconds pause(1); result.wait_for(pause) == std::future_status::timeout;
         pause = std::min(pause + seconds(1), seconds(30))) {
        const Progress progress = session.snapshot()->progress;
        std::cerr << std::format("Scored {} of {}", progress.done, progress.total);
        if (progress.secondsLeft) {
            std::cerr << std::format(", {:.0f} images/s, {:.0f} s left", progress.imagesPerSecond,
                                     *progress.secondsLeft);
        }
        std::cerr << '\n';
    }
    return result.get();
}

/// Makes the first one active. Choosing each in turn has the session refuse any that it cannot give.
std::vector<std::size_t> chooseScores(Session& session, const std::vector<std::string>& ids) {
    std::vector<std::size_t> scores;
    for (const std::string& id : ids) {
        if (id == "all") {
            std::ranges::copy(availableScores(*settled(session)), std::back_inserter(scores));
        } else {
            session.chooseScore(id);
            scores.push_back(settled(session)->activeScore);
        }
    }
    session.chooseScore(session.snapshot()->scores[scores.at(0)].id);
    return scores;
}

/// For a paused session that has been given its model and sets.
void scoreAndReport(Session& session, const ResultOptions& options) {
    if (!options.csv.empty() && options.csv == options.json) {
        throw InputError("--csv and --json name the same file.");
    }
    session.chooseBins(options.bins);
    ExportChoices choices{.scores = chooseScores(session, options.scores)};
    const SnapshotPtr snapshot = scoreWithProgress(session);
    choices.threshold = options.threshold ? options.threshold : thresholdKeeping(*snapshot, options.keep);

    printModel(std::cout, *snapshot);
    printResults(std::cout, *snapshot, reportOn(*snapshot, choices), options.keep);
    std::cout.flush();
    if (!options.csv.empty()) {
        exportCsv(*snapshot, choices, options.csv);
    }
    if (!options.json.empty()) {
        exportJson(*snapshot, choices, options.json);
    }
}

} // namespace

void run(const DemoCommand& command) {
    Session session;
    session.pause();
    session.openDemo(demoArchive(), command.model);
    scoreAndReport(session, command.results);
}

void run(const InfoCommand& command) {
    Session session;
    session.openModel(command.model);
    printModelDetails(std::cout, *settled(session));
}

void run(const ScoreCommand& command) {
    Session session;
    session.pause();
    session.openModel(command.model);
    settled(session);
    for (const auto& [role, folders] : command.folders) {
        for (const std::filesystem::path& folder : folders) {
            session.addSet(folder, role);
        }
    }
    scoreAndReport(session, command.results);
}

void run(const TrainingRequest& command) {
    const auto onStart = [&](const TrainingStart& start) {
        printProblems(std::cerr, command.data.string(), start.leftOut);
        std::cerr << std::format("Training {} on {} images of {} classes, on {}\n", start.architecture,
                                 start.images, start.classes, start.device);
    };
    const auto onEpoch = [](const EpochReport& report) {
        std::cerr << std::format("Epoch {} of {}: loss {:.4f}, training accuracy {:.2f} %, {:.1f} s\n",
                                 report.epoch, report.epochs, report.loss, 100 * report.accuracy,
                                 report.seconds);
    };
    trainModel(command, {onStart, onEpoch});
    std::cout << "Wrote " << printable(command.out.string()) << '\n';
}

} // namespace oodscope
