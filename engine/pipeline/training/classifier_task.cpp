#include "core/threshold_goal.h"
#include "formats/hash.h"
#include "metrics/cut.h"
#include "metrics/near_chance.h"
#include "model/files/stored_weights.h"
#include "model/heads.h"
#include "pipeline/training/data.h"
#include "pipeline/training/task.h"
#include "train/starting_point.h"
#include "train/trainer.h"

#include <format>

namespace oodscope {
namespace {

std::string fingerprintOf(const TrainingSetup& setup, const TrainingData& data) {
    std::string parts = describe(data.preprocessing);
    for (const TrainingImages* images : {&data.training, &data.validation}) {
        parts += hexOf(digestOf(std::as_bytes(std::span(images->pixels)))) +
                 hexOf(digestOf(std::as_bytes(std::span(images->labels))));
    }
    for (const auto& [name, tensor] : setup.start.weights) {
        parts += name + c10::str(tensor.sizes());
    }
    // Not the weights that a seed gives, whose last digits depend on the processor.
    parts += setup.startHash;
    return parts;
}

class ClassifierTask final : public TrainingTask {
public:
    ClassifierTask(const TrainingRequest& request, const std::stop_token& stop)
        : request_(request), setup_(request, stop) {}

    std::string load(const std::stop_token& stop) override {
        data_ = loadTrainingData(setup_, request_, stop);
        return fingerprintOf(setup_, data_);
    }

    TrainingPlan plan() const override {
        TrainingPlan plan = setup_.plan();
        plan.images = data_.training.labels.size();
        plan.validationImages = data_.validation.labels.size();
        plan.unknownImages = data_.unknownImages;
        plan.leftOut = data_.leftOut;
        plan.notes.insert(plan.notes.end(), data_.notes.begin(), data_.notes.end());
        return plan;
    }

    Setup setup() const override { return {.sets = data_.sets}; }
    std::filesystem::path startFile() const override { return setup_.startFile; }
    Weights firstWeights(const Recipe& recipe) const override { return startOf(recipe).weights; }

    Learner& begin(const Recipe& recipe, const TrainerState& state) override {
        return trainer_.emplace(startOf(recipe).network, state, data_.training, data_.preprocessing, recipe,
                                setup_.device);
    }

    void finishEpoch(const std::stop_token& stop) override { trainer_->finishEpoch(data_.validation, stop); }

    std::vector<std::string> write(const Recipe& recipe, const std::filesystem::path& file,
                                   const std::stop_token& stop) override {
        std::vector<std::string> notes;
        const TrainerState state = trainer_->state();
        TrainingSummary summary{recipe,
                                setup_.startName,
                                data_.training.labels.size(),
                                data_.validation.labels.size(),
                                request_.unknown,
                                state.progress.epochs};
        if (recipe.head == HeadKind::Proser) {
            summary.placeholderBias = placeholderBias(notes, stop);
            state.weights.at(std::string(placeholderLayer) + ".bias").add_(*summary.placeholderBias);
        }

        const EpochReport& last = summary.epochs.back();
        if (isNearChance(last.validation.value_or(last.training).accuracy, setup_.config.classes.size())) {
            notes.push_back(std::format(
                "The {} model's accuracy is near chance. Train for longer, or with another learning rate.",
                titleOf(recipe.head)));
        }
        ModelConfig config = setup_.config;
        config.preprocessing = PreprocessingChoices::allOf(data_.preprocessing);
        config.training = textOf(summary);
        saveModel(file, state.weights, config);
        return notes;
    }

private:
    NativeModel startOf(const Recipe& recipe) const {
        return recipe.head == request_.recipe.head
                   ? setup_.start
                   : freshModel(request_.architecture, setup_.start.network.head.classes, recipe);
    }

    /// What to add to the placeholders, so that 95 % of new ID images stay known.
    double placeholderBias(std::vector<std::string>& notes, const std::stop_token& stop) const {
        const bool hasEnough = data_.validation.labels.size() >= scoresNeededToKeep(defaultKeep);
        if (!hasEnough) {
            notes.push_back(std::format(
                "With fewer than {} validation images, the bias of “unknown” was set on the training "
                "images. It will call more than 5 % of new images unknown.",
                scoresNeededToKeep(defaultKeep)));
        } else {
            notes.emplace_back("The bias of “unknown” was set on the validation images, so at most 5 % of "
                               "those are called unknown by design. Other held-out images test it.");
        }
        std::vector<double> margins =
            trainer_->evaluate(hasEnough ? data_.validation : data_.training, stop).margins;
        std::ranges::sort(margins);
        return cutKeeping(margins, defaultKeep).value_or(cutDownTo(margins, margins.front()));
    }

    const TrainingRequest& request_;
    const TrainingSetup setup_;
    TrainingData data_;
    std::optional<Trainer> trainer_;
};

} // namespace

std::unique_ptr<TrainingTask> makeClassifierTask(const TrainingRequest& request,
                                                 const std::stop_token& stop) {
    return std::make_unique<ClassifierTask>(request, stop);
}

} // namespace oodscope
