#include "app/cli/flags.h"
#include "app/cli/train_command.h"
#include "core/architectures.h"

namespace oodscope {
namespace {

/// The flags as they were given. The recipe's defaults follow from the head, so it is made last.
struct TrainFlags {
    TrainCommand command;
    ModelRequest input;
    std::filesystem::path resume;
    std::optional<HeadKind> head;
    std::optional<Optimiser> optimiser;
    std::optional<int> epochs;
    std::optional<EvidenceFunction> evidence;
    std::optional<EvidenceLoss> evidenceLoss;
    std::uint64_t seed = 0;
    bool keepsSides = false;
    std::array<std::optional<double>, recipeParameters.size()> numbers;
};

Recipe recipeOf(const TrainFlags& flags) {
    Recipe recipe = usualRecipe(*flags.head, flags.command.request.origin(), flags.optimiser);
    const auto requireHead = [&](const std::string& flag, HeadKind head) {
        if (head != recipe.head) {
            throw CLI::ValidationError(flag, "only --head " +
                                                 std::string(headNames.at(static_cast<std::size_t>(head))) +
                                                 " reads it");
        }
    };
    recipe.epochs = flags.epochs.value_or(recipe.epochs);
    recipe.seed = flags.seed;
    recipe.mirrors = !flags.keepsSides;
    if (flags.evidence || flags.evidenceLoss) {
        requireHead(flags.evidence ? "--evidence" : "--loss", HeadKind::Evidential);
        recipe.evidence = flags.evidence.value_or(recipe.evidence);
        recipe.evidenceLoss = flags.evidenceLoss.value_or(recipe.evidenceLoss);
    }
    for (std::size_t index = 0; index < recipeParameters.size(); ++index) {
        if (const RecipeParameter& parameter = recipeParameters.at(index); flags.numbers.at(index)) {
            requireHead(flagOf(parameter), parameter.head.value_or(recipe.head));
            recipe.*parameter.value = *flags.numbers.at(index);
        }
    }
    return recipe;
}

Job jobOf(const TrainFlags& flags) {
    TrainCommand command = flags.command;
    TrainingRequest& request = command.request;
    if (!flags.resume.empty()) {
        return [command, file = flags.resume]() mutable {
            const DeviceChoice device = command.request.device;
            command.request = requestIn(file);
            command.request.device = device;
            run(command);
        };
    }
    for (const auto& [isGiven, flag] :
         {std::pair{!request.data.empty(), "--data"},
          {flags.head.has_value(), "--head"},
          {!request.architecture.empty() || !request.from.empty(), "--arch or --from"},
          {!request.out.empty() || command.onlyForecasts, "--out"}}) {
        if (!isGiven) {
            throw CLI::RequiredError(flag);
        }
    }
    request.preprocessing = flags.input.preprocessing;
    request.classesFile = flags.input.classesFile;
    request.recipe = recipeOf(flags);
    return [command] { run(command); };
}

void addDataFlags(CLI::App& app, TrainingRequest& request) {
    app.add_option("--data", request.data, "A sub-folder of images for each class; for cal-detr, any folder")
        ->type_name("DIR");
    app.add_option("--labels", request.labels, "cal-detr: The images' COCO annotations")->type_name("FILE");
    app.add_option("--unknown", request.unknown, "A class to hold out: training never sees it")
        ->type_name("CLASS");
    CLI::Option* folder =
        app.add_option("--val", request.validation, "Validation images, in the same sub-folders")
            ->type_name("DIR");
    app.add_option("--val-share", request.validationShare,
                   "Without those, the share of --data that is kept aside")
        ->capture_default_str()
        ->excludes(folder);
}

void addRecipeFlags(CLI::App& app, TrainFlags& flags) {
    app.add_option("--epochs", flags.epochs, "Passes over the data [30, or 10 with --from]")
        ->check(CLI::Range(1, 100000));
    app.add_option("--seed", flags.seed, "Fixes the first weights and the batches")->capture_default_str();
    addChoice(app, "--optimiser", flags.optimiser, byName<Optimiser>(optimiserNames),
              "In place of the head's usual one");
    app.add_flag("--no-mirror", flags.keepsSides, "Never mirror an image, as for digits and text");
    for (std::size_t index = 0; index < recipeParameters.size(); ++index) {
        const RecipeParameter& parameter = recipeParameters.at(index);
        const std::string head = parameter.head ? std::string(titleOf(*parameter.head)) + ": " : "";
        app.add_option(flagOf(parameter), flags.numbers.at(index), head + std::string(parameter.summary))
            ->type_name(parameter.isWhole ? "N" : "X");
    }
    addChoice(app, "--loss", flags.evidenceLoss, byName<EvidenceLoss>(evidenceLossNames),
              "evidential: The data loss");
    addChoice(app, "--evidence", flags.evidence, byName<EvidenceFunction>(evidenceFunctionNames),
              "evidential: What turns outputs into evidence");
}

} // namespace

void addTrainCommand(CLI::App& app, Command& chosen) {
    const auto flags = std::make_shared<TrainFlags>();
    TrainingRequest& request = flags->command.request;
    CLI::App& train = *app.add_subcommand("train", "Train a model that knows what it does not know");
    addDataFlags(train, request);
    addChoice(train, "--head", flags->head, byName<HeadKind>(headNames), "The last layer");
    std::string names;
    for (const Architecture& architecture : architectures) {
        names.append(names.empty() ? "" : ", ").append(architecture.name);
    }
    CLI::Option* network =
        train.add_option("--arch", request.architecture, "The network to train from scratch: " + names)
            ->type_name("NAME");
    CLI::Option* from = train.add_option("--from", request.from, "The model to start from")
                            ->type_name("MODEL")
                            ->excludes(network);
    addOutput(train, "--out", request.out, "The safetensors file to write");
    addOutput(train, "--baseline", request.baseline,
              "Also train a twin with a linear head, and write it here");
    addRecipeFlags(train, *flags);
    addInputFlags(train, "--", flags->input);
    train.get_option("--classes")->needs(from);
    train.add_flag_callback(
        "--restart", [flags] { flags->command.stopped = Stopped::Discard; },
        "Discard a stopped training of --out");
    train.add_flag("--dry-run", flags->command.onlyForecasts,
                   "Say what would be trained and how long it would take");

    const std::vector<CLI::Option*> settings = train.get_options();
    CLI::Option* resume =
        train.add_option("--resume", flags->resume, "Go on with a stopped training, under its own settings")
            ->type_name("FILE.resume");
    train.callback([flags, settings, resume, &chosen] {
        for (const CLI::Option* option : settings) {
            if (!resume->empty() && !option->empty()) {
                throw CLI::ExcludesError("--resume", option->get_name());
            }
        }
        chosen = jobOf(*flags);
    });
    addDevice(train, request.device);
}

} // namespace oodscope
