#include "app/cli/model_summary.h"

#include "app/cli/table.h"
#include "core/box_inputs.h"
#include "core/precision_trial.h"

#include <format>

namespace oodscope {
namespace {

std::vector<TableRow> modelRows(const ModelInfo& model, std::string_view prefix) {
    const bool derived = model.decomposition == Decomposition::Derived;
    std::vector<TableRow> rows{
        {"Model",
         std::format("{}: {}, {}, on {}", model.name, model.architecture,
                     model.layout.namedClasses() > 0 ? std::format("{} classes", model.layout.namedClasses())
                                                     : "no classifier",
                     model.device)},
        {"Head", model.head + (derived ? "; h and g are derived, not trained" : "")},
        {"Input", describe(model.preprocessing)}};
    if (!model.precision.isExact()) {
        rows.push_back({"Precision", accountOf(model.precision)});
    }
    if (!model.preprocessingCheck.empty()) {
        rows.push_back({"Note", model.preprocessingCheck});
    }
    if (model.preprocessingOrigin == PreprocessingOrigin::Guessed) {
        rows.push_back(
            {"Note", std::format("The preprocessing is a guess. State it with {0}size, {0}mean and {0}std.",
                                 prefix)});
    }
    for (const std::string& note : model.notes) {
        rows.push_back({"Note", note});
    }
    return rows;
}

} // namespace

void printModel(std::ostream& stream, const Snapshot& snapshot, std::string_view prefix) {
    printTable(stream, modelRows(*snapshot.model, prefix), 2);
}

void printModelDetails(std::ostream& stream, const Snapshot& snapshot) {
    const ModelInfo& model = *snapshot.model;
    std::string scores;
    for (const ScoreInfo& score : snapshot.scores) {
        scores += score.unavailable.empty() ? score.id + " " : "";
    }
    constexpr std::size_t namesShown = 10;
    std::string classes;
    for (std::size_t index = 0; index < std::min(namesShown, model.layout.namedClasses()); ++index) {
        classes += (index > 0 ? ", " : "") +
                   (snapshot.boxes ? snapshot.boxes->classNames : *snapshot.classNames)[index];
    }
    std::vector<TableRow> rows = modelRows(model, "--");
    rows.insert(
        rows.end(),
        {{"Format", model.format},
         {"Parameters", std::to_string(model.parameters)},
         {"Features", model.layout.features > 0 ? std::to_string(model.layout.features) : "not found"},
         {"Classes",
          classes.empty() ? "none" : classes + (model.layout.namedClasses() > namesShown ? ", ..." : "")},
         {"Scores", scores},
         {"Hash", model.hash}});
    printTable(stream, rows, 2);
}

} // namespace oodscope
