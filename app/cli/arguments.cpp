#include "app/cli/completion_command.h"
#include "app/cli/flags.h"
#include "pipeline/demo_models.h"
#include "pipeline/paths.h"

namespace oodscope {
namespace {

void addModel(CLI::App& app, ModelRequest& model) {
    app.add_option(
           "model", model.path,
           "A checkpoint, a TorchScript or ONNX file, a Hugging Face folder, or hf:owner/name[@revision]")
        ->required()
        ->type_name("PATH");
    addDevice(app, model.device);
}

void addModelOptions(CLI::App& app, ModelRequest& model) {
    addModel(app, model);
    addInputFlags(app, "--", model);
}

void addNoCache(CLI::App& app, ModelRequest& model) {
    app.add_flag_callback(
        "--no-cache", [&model] { model.useCache = false; }, "Neither read nor write cached outputs");
}

void addSecondModel(CLI::App& app, ModelRequest& against) {
    CLI::App& group =
        *app.add_option_group("A second model", "It has its own classes, preprocessing and precision");
    CLI::Option* path =
        group.add_option("--against", against.path, "Score the same sets with this model too")
            ->type_name("PATH");
    addInputFlags(group, "--against-", against);
    addPrecision(group, "--against-precision", against.precision);
    for (CLI::Option* option : group.get_options()) {
        if (option->get_name().starts_with("--against-")) {
            option->needs(path);
        }
    }
}

void addScoreOptions(CLI::App& app, ScoreCommand& score) {
    addModelOptions(app, score.model);
    CLI::Option* model = app.get_option("model")->required(false); // See findModel().
    model->description(model->get_description() + "; or a workspace, or COCO results");
    addPrecision(app, "--precision", score.model.precision);
    addNoCache(app, score.model);
    const std::map<Role, std::string> help{
        {Role::Fit, "A sample of the training images"},
        {Role::Id, "In-distribution images that the model was not trained on"},
        {Role::Ood, "Known outliers"},
        {Role::Audit, "Images to judge"}};
    const std::string sets = "Sets (a role may be given several times)";
    for (const auto& [role, text] : help) {
        app.add_option("--" + std::string(nameOf(role)), score.paths[role], text)
            ->allow_extra_args(role == Role::Audit)
            ->type_name("DIR|IMAGE")
            ->group(sets);
    }
    app.add_option("--dataset", score.dataset, "A folder with train, val and test: fit, id and audit")
        ->type_name("DIR")
        ->group(sets);
    app.add_option("--labels", score.labels, "A CSV of images and labels, or a detector's COCO annotations")
        ->type_name("FILE")
        ->group(sets);
    app.add_flag("--accept-mapping", score.results.acceptsMapping,
                 "Use the mapping from labels to classes that a run has offered")
        ->group(sets);
    app.add_option("--moved-to", score.movedTo,
                   "Where to look for the folders of a workspace that have moved")
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory.description(""))
        ->type_name("DIR")
        ->group(sets);
    addResultFlags(app, score.results);
    addSecondModel(app, score.against);
    addShardFlag(app, score);
}

/// --audit takes every path after it, so a model that comes next is among them.
void findModel(ScoreCommand& score) {
    std::vector<std::filesystem::path>& paths = score.paths[Role::Audit];
    if (score.model.path.empty()) {
        const auto last = std::find_if(paths.rbegin(), paths.rend(), [](const auto& path) {
            return kindOf(path) == PathKind::Model || kindOf(path) == PathKind::Workspace;
        });
        if (last == paths.rend() || paths.size() == 1) {
            throw CLI::RequiredError("model");
        }
        score.model.path = *last;
        paths.erase(std::prev(last.base()));
    }
}

void addApplyOptions(CLI::App& app, ApplyCommand& apply) {
    app.add_option("threshold", apply.threshold, "From --export-threshold, or from the window")
        ->required()
        ->type_name("FILE.json");
    addModel(app, apply.model);
    app.add_option("folder", apply.folder, "The images to judge")->required()->type_name("DIR|IMAGE");
    addNoCache(app, apply.model);
    addOutput(app, "--csv", apply.files.csv, "Write a row for each image, readable or not");
    addOutput(app, "--json", apply.files.json, "Write the folder's figures");
    addBoxesOutput(app, apply.files);
}

} // namespace

void collectGivenFlags(const CLI::App& app, std::set<std::string>& flags) {
    for (const CLI::Option* option : app.get_options()) {
        if (option->count() > 0) {
            flags.insert(option->get_name());
        }
    }
    for (const CLI::App* group : app.get_subcommands({})) {
        collectGivenFlags(*group, flags);
    }
}

Command parseCommandLine(int argc, char** argv) {
    CLI::App app("See which images a model does not know.", "oodscope-cli");
    app.set_version_flag("--version", "oodscope " OODSCOPE_VERSION);
    app.require_subcommand(1);
    Command chosen;
    const auto addCommand = [&](const char* name, const char* help, auto& command) -> CLI::App& {
        return *app.add_subcommand(name, help)->callback([&] { chosen = command; });
    };

    DemoCommand demo;
    CLI::App& demoOptions = addCommand("demo", "Score the embedded demo and print its summary", demo);
    CLI::App& twins = *demoOptions.add_option_group("Its other models")->require_option(0, 1);
    for (const DemoModelInfo& twin : std::span(demoModels).subspan(1)) {
        twins.add_flag_callback(
            "--" + std::string(twin.key), [&demo, &twin] { demo.model = twin.model; },
            "Use the " + std::string(twin.title));
    }
    demoOptions.add_flag("--against-twin", demo.againstTwin,
                         "Compare it with the plain twin, or that one with the DeConf-C model");
    addResultFlags(demoOptions, demo.results);
    InfoCommand info{.model = {.useCache = false}};
    addModelOptions(addCommand("info", "Say what a model is and how it would be run", info), info.model);
    ScoreCommand score;
    CLI::App& scoreOptions = *app.add_subcommand("score", "Score folders of images")->callback([&] {
        findModel(score);
        collectGivenFlags(app, score.flags);
        checkShardFlags(score);
        chosen = score;
    });
    addScoreOptions(scoreOptions, score);
    ApplyCommand apply;
    addApplyOptions(addCommand("apply", "Judge a folder by a threshold file", apply), apply);
    addMergeCommand(app, chosen);
    addTrainCommand(app, chosen);
    addCorruptionCommands(app, chosen);
    addCompletionCommand(app, chosen);

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return Answered{.wasWrong = app.exit(error) != 0};
    }
    return chosen;
}

} // namespace oodscope
