#include "app/cli/flags.h"
#include "app/cli/shift_command.h"
#include "app/cli/slow_progress.h"
#include "app/cli/summary.h"
#include "app/cli/table.h"
#include "core/error.h"
#include "pipeline/corrupt_folder.h"

#include <format>

namespace oodscope {
namespace {

void addCorruptOptions(CLI::App& app, CorruptionRequest& request) {
    app.add_option("folder", request.source, "The images, which are left as they are")
        ->required()
        ->type_name("DIR");
    app.add_option("out", request.target, "A new or empty folder for the copies")
        ->required()
        ->type_name("OUT");
    std::map<std::string, std::optional<CorruptionKind>> kinds{{"random", std::nullopt}};
    for (const CorruptionKind kind : allCorruptionKinds) {
        kinds.emplace(nameOf(kind), kind);
    }
    addChoice(app, "--kind", request.kind, kinds, "With random, each image draws its own")->required();
    std::map<std::string, std::optional<int>> severities{{"random", std::nullopt}};
    for (int severity = 1; severity <= Corruption::highestSeverity; ++severity) {
        severities.emplace(std::to_string(severity), severity);
    }
    addChoice(app, "--severity", request.severity, severities, "With random, each image draws its own")
        ->required();
    app.add_option("--seed", request.seed, "The same seed gives the same bytes")->capture_default_str();
    addOutput(app, "--json", request.record, "Write which kind and severity each image got");
}

void run(const CorruptionRequest& request) {
    const CorruptedCopy copy = corruptFolder(request, SlowProgress("Corrupted"));
    printProblems(std::cerr, request.source.string(), copy.failed);
    if (copy.images.empty()) {
        throw InputError("No image in " + request.source.string() + " could be read.");
    }
    std::cout << std::format("Wrote {} images to {}; {} failed, {} skipped.\n", copy.images.size(),
                             printable(request.target.string()), copy.failed.size(), copy.skipped.size());
}

} // namespace

void addCorruptionCommands(CLI::App& app, Command& chosen) {
    const auto request = std::make_shared<CorruptionRequest>();
    CLI::App& options = *app.add_subcommand("corrupt", "Write a corrupted copy of a folder");
    addCorruptOptions(options, *request);
    options.callback([request, &chosen] { chosen = Job([request] { run(*request); }); });
    addShiftCommand(app, chosen);
}

} // namespace oodscope
