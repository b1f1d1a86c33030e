#include "app/cli/commands.h"

#include <CLI/CLI.hpp>

#include <cmath>
#include <regex>

namespace oodscope {
namespace {

template <typename Enum, std::size_t Count>
std::map<std::string, Enum> byName(const std::array<std::string_view, Count>& names) {
    std::map<std::string, Enum> values;
    for (std::size_t index = 0; index < Count; ++index) {
        values.emplace(names[index], static_cast<Enum>(index));
    }
    return values;
}

template <typename Target, typename Enum>
CLI::Option* addChoice(CLI::App& app, const std::string& flag, Target& target,
                       std::map<std::string, Enum> values, const std::string& help) {
    const auto isName = CLI::IsMember(values);
    return app
        .add_option_function<std::string>(
            flag,
            [&target, values = std::move(values)](const std::string& name) { target = values.at(name); },
            help)
        ->check(isName);
}

void addSize(CLI::App& app, std::optional<PixelSize>& size) {
    const auto parse = [&size](const std::string& text) {
        std::smatch match;
        if (!std::regex_match(text, match, std::regex(R"((\d{1,6})(?:[xX](\d{1,6}))?)"))) {
            throw CLI::ValidationError("--size", "give one number, or HxW as in 224x320");
        }
        size = PixelSize{.width = std::stoi(match[match[2].matched ? 2 : 1]), .height = std::stoi(match[1])};
    };
    app.add_option_function<std::string>("--size", parse, "The model's input size in pixels")
        ->type_name("N|HxW");
}

void addChannels(CLI::App& app, const std::string& flag, std::optional<ChannelValues>& target,
                 const std::string& help) {
    const auto store = [&target, flag](const std::vector<double>& values) {
        if (values.size() != 1 && values.size() != Picture::channels) {
            throw CLI::ValidationError(flag, "give three numbers, or one for all channels");
        }
        target = ChannelValues{values.front(), values[values.size() / 2], values.back()};
    };
    app.add_option_function<std::vector<double>>(flag, store, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("R,G,B");
}

void addDevice(CLI::App& app, DeviceChoice& device) {
    const auto parse = [&device](const std::string& text) {
        std::smatch match;
        if (!std::regex_match(text, match, std::regex(R"(auto|cpu|cuda(?::(\d{1,2}))?)"))) {
            throw CLI::ValidationError("--device", "give auto, cpu, cuda or cuda:N");
        }
        using Kind = DeviceChoice::Kind;
        device = {text == "auto"  ? Kind::Auto
                  : text == "cpu" ? Kind::Cpu
                                  : Kind::Cuda,
                  match[1].matched ? std::stoi(match[1]) : 0};
    };
    app.add_option_function<std::string>("--device", parse, "Where the model runs [auto]")
        ->type_name("auto|cpu|cuda[:N]");
}

/// A mistyped folder should cost a moment, not a whole run.
CLI::Option* addOutput(CLI::App& app, const std::string& flag, std::filesystem::path& file,
                       const std::string& help) {
    const auto check = [](const std::string& text) -> std::string {
        std::error_code unknown;
        if (text.empty() || std::filesystem::is_directory(text, unknown)) {
            return "give the name of a file, not of a folder";
        }
        const std::filesystem::path folder = std::filesystem::absolute(text).parent_path();
        return std::filesystem::is_directory(folder, unknown)
                   ? ""
                   : "the folder " + folder.string() + " does not exist";
    };
    return app.add_option(flag, file, help)->check(check)->type_name("FILE");
}

void addModelOptions(CLI::App& app, ModelRequest& model) {
    app.add_option("model", model.path, "A checkpoint, a TorchScript file or a timm model's folder")
        ->required()
        ->type_name("PATH");
    app.add_option("--classes", model.classesFile, "Class names in the model's order")->type_name("FILE");
    PreprocessingChoices& input = model.preprocessing;
    addSize(app, input.size);
    addChoice(app, "--resize", input.resize, byName<Resize>(resizeNames),
              "How an image is fitted to that size");
    app.add_option("--crop", input.crop, "The share of the shorter side that a crop keeps");
    addChoice(app, "--interpolation", input.interpolation, byName<Interpolation>(interpolationNames),
              "The resizing filter");
    addChannels(app, "--mean", input.mean, "Subtracted from pixels in 0..1");
    addChannels(app, "--std", input.std, "What they are then divided by");
    app.add_flag_callback("--bgr", [&input] { input.bgr = true; }, "The model takes B, G, R");
    addDevice(app, model.device);
}

void addResultOptions(CLI::App& app, ResultOptions& results) {
    app.add_option("--scores", results.scores, "The scores to report; the first gives the verdict [auto]")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("ID,ID|all");
    const auto setKeep = [&results](double keep) {
        if (!(keep > 0 && keep < 1)) {
            throw CLI::ValidationError("--keep", "give a share between 0 and 1, such as 0.95");
        }
        results.keep = keep;
    };
    const auto setThreshold = [&results](double threshold) {
        if (!std::isfinite(threshold)) {
            throw CLI::ValidationError("--threshold", "give a finite number");
        }
        results.threshold = threshold;
    };
    CLI::Option* keep =
        app.add_option_function<double>("--keep", setKeep, "The share of ID images to accept [0.95]");
    app.add_option_function<double>("--threshold", setThreshold,
                                    "Accept images that score at least this (msp is in log-odds)")
        ->excludes(keep);
    app.add_option("--bins", results.bins, "Bins for the calibration figures")->capture_default_str();
    addOutput(app, "--csv", results.csv, "Write a row for each image");
    addOutput(app, "--json", results.json, "Write the figures for each set");
}

void addScoreOptions(CLI::App& app, ScoreCommand& score) {
    addModelOptions(app, score.model);
    const std::map<Role, std::string> help{
        {Role::Fit, "A sample of the training images"},
        {Role::Id, "In-distribution images that the model was not trained on"},
        {Role::Ood, "Known outliers"},
        {Role::Audit, "Images to judge"}};
    CLI::Option_group* sets = app.add_option_group("Sets", "Each may be given several times");
    for (const auto& [role, text] : help) {
        sets->add_option("--" + std::string(nameOf(role)), score.folders[role], text)
            ->allow_extra_args(false)
            ->type_name("DIR");
    }
    sets->require_option(1, 0);
    addResultOptions(app, score.results);
    app.add_flag_callback(
        "--no-cache", [&score] { score.model.useCache = false; }, "Neither read nor write cached outputs");
}

void addTrainOptions(CLI::App& app, TrainingRequest& train) {
    app.add_option("--data", train.data, "A sub-folder of images for each class")
        ->required()
        ->type_name("DIR");
    addChoice(app, "--head", train.head,
              std::map<std::string, TrainedHead>{{"linear", TrainedHead::Linear},
                                                 {"deconf-c", TrainedHead::DeConfC}},
              "The last layer")
        ->required();
    app.add_option("--arch", train.architecture, "The network, such as resnet20 or resnet18")
        ->required()
        ->type_name("NAME");
    addSize(app, train.size);
    app.add_option("--epochs", train.epochs, "Passes over the data")
        ->check(CLI::Range(1, 100000))
        ->capture_default_str();
    app.add_option("--seed", train.seed, "Fixes the first weights and the batches")->capture_default_str();
    addDevice(app, train.device);
    addOutput(app, "--out", train.out, "The safetensors file to write")->required();
}

} // namespace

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
    demoOptions.add_flag_callback(
        "--plain", [&demo] { demo.model = DemoModel::Plain; }, "Use the twin with a linear head");
    addResultOptions(demoOptions, demo.results);
    InfoCommand info{.model = {.useCache = false}};
    addModelOptions(addCommand("info", "Say what a model is and how it would be run", info), info.model);
    ScoreCommand score;
    addScoreOptions(addCommand("score", "Score folders of images", score), score);
    TrainingRequest train;
    addTrainOptions(addCommand("train", "Train a model from scratch", train), train);

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return Answered{.wasWrong = app.exit(error) != 0};
    }
    return chosen;
}

} // namespace oodscope
