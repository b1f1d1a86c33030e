#include "app/cli/flags.h"
#include "core/error.h"
#include "core/number_text.h"
#include "core/text.h"
#include "pipeline/threshold.h"

#include <format>

namespace oodscope {
namespace {

/// Has what `store` throws reported as a fault of that flag.
CLI::Option* addNumber(CLI::App& app, const std::string& flag, std::function<void(double)> store,
                       const std::string& help) {
    const auto checked = [flag, store = std::move(store)](double value) {
        try {
            store(value);
        } catch (const InputError& error) {
            throw CLI::ValidationError(flag, error.what());
        }
    };
    return app.add_option_function<double>(flag, checked, help);
}

double asShare(double value, const char* example) {
    if (!(value > 0 && value < 1)) {
        throw InputError(std::string("give a share between 0 and 1, such as ") + example);
    }
    return value;
}

void addCalibrationFlags(CLI::App& app, ResultOptions& results) {
    const auto setTemperature = [&temperature = results.temperature](const std::string& text) {
        temperature.isFitted = text == "fit";
        temperature.value = temperature.isFitted ? 1 : parsed<double>(text).value_or(0);
        if (temperature.value < Temperature::least || temperature.value > Temperature::most) {
            throw CLI::ValidationError("--temperature", std::format("give fit, or a number from {} to {}",
                                                                    Temperature::least, Temperature::most));
        }
    };
    app.add_option_function<std::string>("--temperature", setTemperature,
                                         "Divides the logits for confidence; no verdict changes [1]")
        ->type_name("T|fit");
    app.add_option("--bins", results.bins, "Bins for the calibration figures")->capture_default_str();
    std::map<std::string, Binning> binnings;
    for (const Binning binning : allBinnings) {
        binnings.emplace(nameOf(binning), binning);
    }
    addChoice(app, "--binning", results.binning, binnings, "For the reliability bins and MCE [equal-width]");
}

void addDerivationFlags(CLI::App& app, Derivations& derivations) {
    app.add_option("--hold-out", derivations.heldOut,
                   "Make outliers of this sub-folder or image of an id set")
        ->allow_extra_args(false)
        ->type_name("NAME");
    CLI::Option* split = addNumber(
        app, "--split", [&derivations](double share) { derivations.fitShare = asShare(share, "0.5"); },
        "Move this share of each id set to a fit set");
    app.add_option("--seed", derivations.seed, "Fixes the split")->capture_default_str()->needs(split);
    const auto kinds = byName<StandIn>(standInNames);
    const auto store = [&derivations, kinds](const std::vector<std::string>& names) {
        for (const auto& [name, kind] : kinds) {
            if (std::ranges::find(names, name) != names.end()) {
                derivations.standIns.push_back(kind);
            }
        }
    };
    app.add_option_function<std::vector<std::string>>(
           "--stand-ins", store, "Add generated outliers, which are easier than real ones")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(kinds));
}

void addFileFlags(CLI::App& app, OutputFiles& files) {
    addOutput(app, "--csv", files.csv, "Write a row for each image");
    addOutput(app, "--json", files.json, "Write the figures for each set");
    addOutput(app, "--export-threshold", files.threshold, "Write a threshold file, and its arrays beside it")
        ->check([](const std::string& text) {
            return asciiLower(text).ends_with(".json") ? "" : "give a name that ends in .json";
        });
}

void addScoreFlags(CLI::App& app, ResultOptions& results) {
    app.add_option("--scores", results.scores, "The scores to report; the first gives the verdict [auto]")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("ID,ID|all");
    app.add_flag("--pick-best", results.picksBest,
                 "Give the verdict to the best of --scores [all], picked on half of the images");
    ScoreSettings& settings = results.settings;
    for (const ScoreParameter& parameter : scoreParameters) {

        const auto store = [&settings, &parameter](double value) {
            settings.*parameter.value = value;
            settings.check();
        };
        addNumber(app, flagOf(parameter), store,
                  std::format("{} [{}]", parameter.summary, settings.*parameter.value))
            ->type_name(parameter.isWhole ? "INT" : "FLOAT");
    }
    app.add_option("--rtl-base", settings.rtlBase, "The score that the RTL scores start from")
        ->type_name("ID")
        ->capture_default_str();
}

void addGoalFlags(CLI::App& app, ThresholdGoal& goal) {
    const auto add = [&](const char* flag, auto goalFor, const char* help) {
        const auto store = [&goal, goalFor](double value) {
            goal = goalFor(value);
            checkGoal(goal);
        };
        return addNumber(app, flag, store, help);
    };
    const std::array goals{
        add(
            "--keep", [](double share) { return KeepShare{asShare(share, "0.95")}; },
            "Accept this share of new ID images, on average [0.95]"),
        add(
            "--keep-confidently", [](double share) { return KeepConfidently{asShare(share, "0.95")}; },
            "Accept at least this share of new ID images, with 95 % confidence"),
        add(
            "--max-error", [](double error) { return CapError{asShare(error, "0.02")}; },
            "Cap the share of accepted ID images that is misclassified"),
        add(
            "--threshold", [](double cut) { return FixedCut{cut}; },
            "Accept images that score at least this (msp is in log-odds)"),
        add(
            "--outlier-rate", [](double rate) { return LeastCost{.outlierRate = asShare(rate, "0.1")}; },
            "Minimise the cost when this share of all images are outliers")};
    for (std::size_t index = 0; index < goals.size(); ++index) {
        std::ranges::for_each_n(goals.begin(), index,
                                [&](CLI::Option* other) { goals[index]->excludes(other); });
    }
    // Flags are stored in the order in which they were added, so the rate is there by now.
    const auto withCost = [&goal](double cost) {
        const auto* rate = std::get_if<LeastCost>(&goal);
        return LeastCost{(rate != nullptr ? *rate : LeastCost()).outlierRate, cost};
    };
    add("--outlier-cost", withCost, "What accepting an outlier costs, if rejecting an ID image costs 1 [1]")
        ->needs(goals.back());
}

} // namespace

void addBoxFlags(CLI::App& app, BoxSettings& boxes) {
    app.add_option("--box-score", boxes.leastScore, "Keep the boxes whose own score is at least this")
        ->capture_default_str();
    app.add_option("--box-iou", boxes.leastIou, "The least IoU at which a box matches an object")
        ->capture_default_str();
    app.add_option("--box-bins", boxes.bins, "Bins for D-ECE")->capture_default_str();
}

void addBoxesOutput(CLI::App& app, OutputFiles& files) {
    addOutput(app, "--boxes", files.boxes,
              "Write a detector's boxes: a CSV, or COCO results for a .json name");
}

void addScoreAndGoalFlags(CLI::App& app, ResultOptions& results) {
    addScoreFlags(*app.add_option_group("Scores"), results);
    addGoalFlags(*app.add_option_group("The threshold's goal"), results.goal);
    // A number means something to one score only.
    app.get_option("--pick-best")->excludes(app.get_option("--threshold"));
}

void addResultFlags(CLI::App& app, ResultOptions& results) {
    addScoreAndGoalFlags(app, results);
    addCalibrationFlags(*app.add_option_group("Calibration"), results);
    CLI::App& boxes = *app.add_option_group("A detector's boxes");
    addBoxFlags(boxes, results.boxes);
    addChoice(boxes, "--calibrator", results.boxes.calibrator, byName<CalibratorKind>(calibratorNames),
              "For the boxes' confidence, and the threshold file [none]");
    addBoxesOutput(boxes, results.files);
    addDerivationFlags(*app.add_option_group("Sets made from the given ones"), results.derivations);
    addIssueFlags(*app.add_option_group("Audit"), results);
    addFileFlags(*app.add_option_group("Files to write"), results.files);
}

} // namespace oodscope
