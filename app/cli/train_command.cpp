#include "app/cli/flags.h"
#include "app/cli/summary.h"
#include "app/cli/table.h"
#include "pipeline/training.h"

#include <format>
#include <iostream>

namespace oodscope {
namespace {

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
    addSize(app, "--size", train.size);
    app.add_option("--epochs", train.epochs, "Passes over the data")
        ->check(CLI::Range(1, 100000))
        ->capture_default_str();
    app.add_option("--seed", train.seed, "Fixes the first weights and the batches")->capture_default_str();
    addDevice(app, train.device);
    addOutput(app, "--out", train.out, "The safetensors file to write")->required();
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

} // namespace

void addTrainCommand(CLI::App& app, Command& chosen) {
    const auto train = std::make_shared<TrainingRequest>();
    CLI::App& options = *app.add_subcommand("train", "Train a model from scratch");
    addTrainOptions(options, *train);
    options.callback([train, &chosen] { chosen = Job([train] { run(*train); }); });
}

} // namespace oodscope
