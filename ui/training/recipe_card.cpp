#include "ui/training/recipe_card.h"

#include "ui/common/parameter_box.h"

#include <QComboBox>

namespace oodscope {

RecipeCard::RecipeCard(RequestDraft& shared) : RequestEditor(shared, "recipeCard", "Recipe") {
    const auto choiceOf = []<typename Enum>(Enum Recipe::* field) {
        return Binding<int>{
            [field](const TrainingRequest& request) { return static_cast<int>(request.recipe.*field); },
            [field](TrainingRequest& request, int choice) {
                request.recipe.*field = static_cast<Enum>(choice);
            }};
    };
    addChoice({"trainingDevice", "Device", "Automatic takes a GPU if there is one."},
              {"Automatic", "CPU", "CUDA"},
              {[](const TrainingRequest& request) { return static_cast<int>(request.device.kind); },
               [](TrainingRequest& request, int kind) {
                   request.device = {static_cast<DeviceChoice::Kind>(kind)};
               }});
    addNumber(
        {"trainingSeed", "Seed",
         "It fixes the first weights and the batches. On a CPU, the same seed gives the same model."},
        0, std::numeric_limits<int>::max(),
        {[](const TrainingRequest& request) {
             return static_cast<int>(
                 std::min<std::uint64_t>(request.recipe.seed, std::numeric_limits<int>::max()));
         },
         [](TrainingRequest& request, int seed) { request.recipe.seed = static_cast<std::uint64_t>(seed); }});
    addChoice({"trainingOptimiser", "Optimiser", "Each brings its own learning rate and weight decay."},
              {"SGD with momentum", "AdamW"},
              {choiceOf(&Recipe::optimiser).read, [](TrainingRequest& request, int choice) {
                   const Recipe usual =
                       usualRecipe(request.recipe.head, request.origin(), static_cast<Optimiser>(choice));
                   request.recipe.optimiser = usual.optimiser;
                   request.recipe.learningRate = usual.learningRate;
                   request.recipe.weightDecay = usual.weightDecay;
               }});
    addParameters();
    const auto isEvidential = [](const TrainingRequest& request) {
        return request.recipe.head == HeadKind::Evidential;
    };
    showOnlyIf(addChoice({"evidenceLoss", "Loss", "What the Dirichlet is fitted to the labels with."},
                         {"Squared error", "Log", "Digamma"}, choiceOf(&Recipe::evidenceLoss)),
               isEvidential);
    showOnlyIf(
        addChoice(
            {"evidenceFunction", "Evidence",
             "What turns the last layer’s outputs into evidence. ReLU can leave a class with none for good."},
            {"Softplus", "ReLU", "Exponential"}, choiceOf(&Recipe::evidence)),
        isEvidential);
    addSwitch({"trainingMirrors", "Mirror images at random",
               "Turn it off where left and right differ, as for digits and text."},
              {[](const TrainingRequest& request) { return request.recipe.mirrors; },
               [](TrainingRequest& request, bool on) { request.recipe.mirrors = on; }});
}

void RecipeCard::addParameters() {
    for (const RecipeParameter& parameter : recipeParameters) {
        auto* box = new ParameterBox(parameter);
        if (parameter.value == &Recipe::batchSize || parameter.value == &Recipe::longestGradient) {
            box->setSpecialValueText(parameter.isWhole ? "Automatic" : "None");
        }
        addRow(shown(parameter.title), box);
        showOnlyIf(box, [&parameter](const TrainingRequest& request) {
            return parameter.appliesTo(request.recipe.head);
        });
        connect(box, &QDoubleSpinBox::valueChanged, this, [this, &parameter](double value) {
            draft().edit([&](TrainingRequest& request) { request.recipe.*parameter.value = value; });
        });
        follow([box, &parameter](const TrainingRequest& request) {
            const QSignalBlocker quiet(box);
            box->setValue(request.recipe.*parameter.value);
        });
    }
}

} // namespace oodscope
