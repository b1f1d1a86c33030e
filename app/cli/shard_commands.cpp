#include "app/cli/shard_commands.h"

#include "app/cli/flags.h"
#include "app/cli/preparation.h"
#include "app/cli/slow_progress.h"
#include "app/cli/table.h"
#include "app/cli/waiting.h"
#include "core/error.h"
#include "core/number_text.h"
#include "pipeline/shards.h"
#include "pipeline/workspace.h"

#include <format>
#include <thread>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

/// A session checks a guessed preprocessing and calibrates int8 on the whole sets before it scores, so with
/// its first image it has the settings of one whole run, and of every other shard.
SnapshotPtr withFinalSettings(Session& session) {
    const auto isFinal = [](const Snapshot& now) { return now.progress.done > 0 || !now.refusals.empty(); };
    settled(session);
    session.resume();
    while (!isFinal(*session.snapshot())) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    session.pause();
    return settled(session);
}

struct MergeCommand {
    std::vector<fs::path> shards;
    ScoreCommand score;
};

void checkDerivations(const fs::path& merged, const Derivations& derivations) {
    if ((derivations.fitShare || !derivations.heldOut.empty()) &&
        Workspace(merged, Workspace::Mode::Open).setup().run->precision.format == NumberFormat::Int8) {
        throw InputError(
            "These shards calibrated int8 on the whole id sets, so --split and --hold-out cannot divide "
            "those now. Merge without them, or divide the folders before the shards run.");
    }
}

void run(MergeCommand command) {
    ScoreCommand& score = command.score;
    checkFiles(score.results.files, {score.labels});
    for (const fs::path& shard : command.shards) {
        checkFiles(score.results.files, {shard});
        if (std::error_code isNew; fs::equivalent(shard, score.results.files.workspace, isNew)) {
            throw InputError("--save names " + shard.string() +
                             ", which is among the shards. Give it another name.");
        }
    }
    score.model.path = score.results.files.workspace;
    const fs::path file = score.model.path;
    const bool hadOutputs = fs::exists(outputsBeside(file));
    const auto before = fs::exists(file)
                            ? std::optional(Workspace(file, Workspace::Mode::OpenOrCreate).setup())
                            : std::nullopt;
    const Digest outputs = mergeShards(command.shards, file);
    score.results.check = [outputs](const Snapshot& now) {
        if (now.progress.done > 0 && !now.isHeadFitted) {
            checkSuitsShards(*now.model, outputs);
        }
    };
    try {
        checkDerivations(file, score.results.derivations);
        run(std::move(score));
    } catch (const InputError&) {
        // A wrong call must leave the workspace as it was.
        if (before) {
            Workspace(file, Workspace::Mode::Open).takeOver(*before);
        } else {
            fs::remove(file);
        }
        if (!hadOutputs) {
            fs::remove_all(outputsBeside(file));
        }
        throw;
    }
}

} // namespace

void runShard(Session& session, Shard shard, const fs::path& file) {
    const ShardOutcome outcome = scoreShard(*withFinalSettings(session), shard, file, SlowProgress("Scored"));
    for (const Problem& failure : outcome.failures) {
        std::cout << printable(failure.path + ": " + failure.reason) << '\n';
    }
    std::cout << printable(std::format("Finished {} in {:.1f} s: {} images, of which {} were stored already "
                                       "and {} failed. Keep {} and {} together.",
                                       shard.name(), outcome.seconds, outcome.images, outcome.resumed,
                                       outcome.failures.size(), file.string(),
                                       outputsBeside(file).filename().string()))
              << '\n';
}

void addShardFlag(CLI::App& app, ScoreCommand& score) {
    const auto parse = [&score](const std::string& text) {
        const std::size_t slash = text.find('/');
        const Shard shard{parsed<std::size_t>(text.substr(0, slash)).value_or(0),
                          parsed<std::size_t>(text.substr(slash + 1)).value_or(0)};
        if (slash == std::string::npos || shard.number < 1 || shard.number > shard.count ||
            shard.count > Shard::most) {
            throw CLI::ValidationError(
                "--shard", std::format("give I/N, with I from 1 to N, and N at most {}", Shard::most));
        }
        score.shard = shard;
    };
    app.add_option_function<std::string>("--shard", parse,
                                         "Store the outputs of share I of N with --save, for merge")
        ->type_name("I/N");
}

void checkShardFlags(const ScoreCommand& score) {
    if (!score.shard) {
        return;
    }
    if (score.results.files.workspace.empty()) {
        throw CLI::ValidationError("--shard", "give --save too, with a name of its own for each shard");
    }
    CLI::App merge;
    ResultOptions unused;
    addResultFlags(merge, unused);
    for (const std::string& flag : score.flags) {
        if (flag != "--save" && (merge.get_option_no_throw(flag) != nullptr || flag == "--accept-mapping")) {
            throw CLI::ValidationError(flag, "a shard only stores outputs, so give this to merge");
        }
    }
    if (!score.against.path.empty()) {
        throw CLI::ValidationError("--against", "a shard runs one model");
    }
}

void addMergeCommand(CLI::App& app, Command& chosen) {
    const auto merge = std::make_shared<MergeCommand>();
    ScoreCommand& score = merge->score;
    CLI::App& options =
        *app.add_subcommand("merge", "Join the shards of a job, and fit and report as score does");
    options.add_option("shards", merge->shards, "What each score --shard saved")
        ->required()
        ->type_name("WORKSPACE");
    addDevice(options, score.model.device);
    options.add_flag_callback(
        "--no-cache", [&score] { score.model.useCache = false; }, "Neither read nor write the cache");
    options.add_option("--labels", score.labels, "A CSV of images and labels, in place of sub-folders")
        ->type_name("FILE");
    options.add_flag("--accept-mapping", score.results.acceptsMapping,
                     "Use the mapping from labels to classes that a run has offered");
    addResultFlags(options, score.results);
    options.get_option("--save")->required()->check([](const std::string& name) {
        return name.ends_with(workspaceExtension) ? "" : "give a name that ends in .oodscope";
    });
    options.callback([merge, &options, &chosen] {
        collectGivenFlags(options, merge->score.flags);
        chosen = Job([merge] { run(*merge); });
    });
}

} // namespace oodscope
