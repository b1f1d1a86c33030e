#include "pipeline/training.h"

#include "core/threshold_goal.h"
#include "formats/atomic_file.h"
#include "formats/hash.h"
#include "formats/input_file.h"
#include "hub/hub_name.h"
#include "metrics/cut.h"
#include "model/files/stored_weights.h"
#include "model/heads.h"
#include "model/threads.h"
#include "pipeline/training/data.h"
#include "pipeline/training/resume_file.h"
#include "train/starting_point.h"

#include <chrono>
#include <format>
#include <fstream>

#include <unistd.h>

namespace oodscope {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

TrainingRequest withAbsolutePaths(TrainingRequest request) {
    for (fs::path* path : {&request.data, &request.validation, &request.from, &request.classesFile,
                           &request.out, &request.baseline}) {
        if (!path->empty() && !isHubName(path->native())) {
            *path = fs::absolute(*path);
        }
    }
    return request;
}

/// A mistyped name should cost a moment, not the whole training.
void requireWritable(const fs::path& file) {
    std::error_code unknown;
    if (!file.has_filename() || (fs::exists(file, unknown) && !fs::is_regular_file(file, unknown)) ||
        ::access(file.parent_path().c_str(), W_OK) != 0) {
        throw InputError("The model cannot be written to " + file.string() +
                         ". Choose a file in a folder that you can write to.");
    }
}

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
    return hexOf(digestOf(std::as_bytes(std::span(parts))));
}

bool haveSameShapes(const Weights& some, const Weights& others) {
    return std::ranges::equal(some, others, [](const auto& one, const auto& other) {
        return one.first == other.first && one.second.sizes() == other.second.sizes();
    });
}

class Training {
public:
    Training(const TrainingRequest& request, const TrainingObserver& observer, std::stop_token stop)
        : request_(withAbsolutePaths(request)), observer_(observer), stop_(std::move(stop)),
          setup_(request_, stop_), resumeFile_(resumeFileOf(request_.out)),
          models_(request_.baseline.empty() ? 1 : 2) {}

    TrainingResult run(Stopped stopped) {
        requireWritable(request_.out);
        requireWritable(models_ == 2 ? request_.baseline : request_.out);
        const bool resumes = stopped == Stopped::Resume && fs::exists(resumeFile_);
        if (resumes) {
            point_ = readResumeFile(resumeFile_);
            requireSame(point_.record.request.recipe == request_.recipe &&
                            point_.record.request.baseline.empty() == (models_ == 1),
                        "settings");
        }
        data_ = loadTrainingData(setup_, request_, stop_);
        const std::string fingerprint = fingerprintOf(setup_, data_);
        requireSame(!resumes || point_.record.fingerprint == fingerprint, "images or another network");
        if (point_.record.models.size() == 2 && !fs::exists(waitingBaseline())) {
            throw InputError("The finished baseline of this training, " +
                             waitingBaseline().filename().string() + ", is gone. Put it back, or restart.");
        }
        point_.record.request = request_;
        point_.record.fingerprint = fingerprint;
        announce(resumes);

        const ThreadLimit allCores(coreBudget());
        std::error_code ignored;
        try {
            for (std::size_t model = resumes ? point_.record.models.size() - 1 : 0; model < models_;
                 ++model) {
                explainingFaults([&] { train(model); });
            }
        } catch (const Diverged&) {
            fs::remove(resumeFile_, ignored); // Resuming would only diverge again.
            fs::remove(waitingBaseline(), ignored);
            throw;
        }
        if (models_ == 2) {
            replaceFile(request_.baseline, [this](std::ostream& stream) {
                stream << std::ifstream(waitingBaseline(), std::ios::binary).rdbuf();
            });
        }
        fs::remove(resumeFile_, ignored);
        fs::remove(waitingBaseline(), ignored);
        const RunSetup trained{.model = request_.out,
                               .hash = hexOf(digestOfFile(InputFile(request_.out))),
                               .device = request_.device};
        return {std::make_shared<const Setup>(Setup{.run = trained, .sets = data_.sets}),
                models_ == 2 ? request_.baseline : setup_.startFile, notes_};
    }

private:
    /// Until both models are done, so that a training that fails replaces nothing.
    fs::path waitingBaseline() const { return fs::path(resumeFile_) += "-baseline"; }

    void requireSame(bool isSame, const char* what) const {
        if (!isSame) {
            throw InputError(std::format(
                "{} is a stopped training with other {}. Resume it as it was, restart to discard it, or "
                "choose another file for this model.",
                resumeFile_.filename().string(), what));
        }
    }

    void announce(bool resumes) const {
        TrainingPlan plan = setup_.plan();
        plan.images = data_.training.labels.size();
        plan.validationImages = data_.validation.labels.size();
        plan.unknownImages = data_.unknownImages;
        plan.leftOut = data_.leftOut;
        plan.notes.insert(plan.notes.end(), data_.notes.begin(), data_.notes.end());
        if (resumes) {
            plan.notes.push_back("It goes on from " + resumeFile_.filename().string() + ".");
        }
        for (const fs::path& file : {request_.out, request_.baseline}) {
            if (fs::exists(file)) {
                plan.notes.push_back(file.filename().string() +
                                     " is there already, and is replaced when training is done.");
            }
        }
        observer_.onStart(plan);
    }

    Recipe recipeOf(std::size_t model) const {
        return model + 1 < models_ ? baselineOf(request_.recipe) : request_.recipe;
    }

    void train(std::size_t model) {
        const Recipe recipe = recipeOf(model);
        const bool isBaseline = model + 1 < models_;
        const NativeModel start =
            isBaseline ? freshModel(request_.architecture, setup_.start.network.head.classes, recipe)
                       : setup_.start;
        if (model == point_.record.models.size()) {
            point_.record.models.emplace_back();
            point_.weights = start.weights;
            point_.moments.clear();
        }
        const TrainingProgress& progress = point_.record.models.back();
        if (!haveSameShapes(point_.weights, start.weights) || std::ssize(progress.epochs) > recipe.epochs) {
            throw InputError(resumeFile_.filename().string() + " is damaged. Restart to discard it.");
        }
        Trainer trainer(start.network, {point_.weights, point_.moments, progress}, data_.training,
                        data_.preprocessing, recipe, setup_.device);
        report(trainer);
        try {
            while (std::ssize(trainer.progress().epochs) < recipe.epochs) {
                runEpoch(trainer);
            }
        } catch (const Cancelled&) {
            keep(trainer);
            throw;
        }
        write(trainer, recipe, isBaseline ? waitingBaseline() : request_.out);
    }

    void runEpoch(Trainer& trainer) {
        while (trainer.progress().steps < trainer.stepsPerEpoch()) {
            throwIfStopped(stop_);
            trainer.step();
            ++stepsHere_;
            if (Clock::now() - lastReport_ > std::chrono::milliseconds(200)) {
                report(trainer);
            }
        }
        trainer.finishEpoch(data_.validation, stop_);
        keep(trainer);
        report(trainer);
    }

    void keep(const Trainer& trainer) {
        TrainerState state = trainer.state();
        point_.weights = std::move(state.weights);
        point_.moments = std::move(state.moments);
        point_.record.models.back() = std::move(state.progress);
        writeResumeFile(resumeFile_, point_);
    }

    void report(const Trainer& trainer) {
        lastReport_ = Clock::now();
        if (stepsHere_ == 0) {
            began_ = lastReport_;
        }
        TrainingStatus status{.epochs = request_.recipe.epochs, .stepsPerEpoch = trainer.stepsPerEpoch()};
        for (const TrainingProgress& progress : point_.record.models) {
            status.models.push_back({recipeOf(status.models.size()).head, progress});
        }
        const TrainingProgress& now = status.models.back().progress = trainer.progress();
        const auto stepsOf = [&](std::size_t epochs) {
            return static_cast<double>(epochs) * trainer.stepsPerEpoch();
        };
        const double done =
            stepsOf((status.models.size() - 1) * status.epochs + now.epochs.size()) + now.steps;
        const double all = stepsOf(models_ * status.epochs);
        status.done = done / all;
        // The first few steps are slow.
        if (constexpr std::int64_t enoughSteps = 10; stepsHere_ >= enoughSteps) {
            status.secondsLeft =
                std::chrono::duration<double>(lastReport_ - began_).count() / stepsHere_ * (all - done);
        }
        observer_.onProgress(status);
    }

    /// What to add to the placeholders, so that 95 % of new ID images stay known.
    double placeholderBias(const Trainer& trainer) {
        const bool hasEnough = data_.validation.labels.size() >= scoresNeededToKeep(defaultKeep);
        if (!hasEnough) {
            notes_.push_back(std::format(
                "With fewer than {} validation images, the bias of “unknown” was set on the training "
                "images. It will call more than 5 % of new images unknown.",
                scoresNeededToKeep(defaultKeep)));
        } else {
            notes_.emplace_back("The bias of “unknown” was set on the validation images, so at most 5 % of "
                                "those are called unknown by design. Other held-out images test it.");
        }
        std::vector<double> margins =
            trainer.evaluate(hasEnough ? data_.validation : data_.training, stop_).margins;
        std::ranges::sort(margins);
        return cutKeeping(margins, defaultKeep).value_or(cutDownTo(margins, margins.front()));
    }

    void write(const Trainer& trainer, const Recipe& recipe, const fs::path& file) {
        const TrainerState state = trainer.state();
        TrainingSummary summary{recipe,
                                setup_.startName,
                                data_.training.labels.size(),
                                data_.validation.labels.size(),
                                request_.unknown,
                                state.progress.epochs};
        if (recipe.head == HeadKind::Proser) {
            summary.placeholderBias = placeholderBias(trainer);
            state.weights.at(std::string(placeholderLayer) + ".bias").add_(*summary.placeholderBias);
        }
        constexpr double leastSkill = 0.15;
        const double chance = 1 / static_cast<double>(setup_.config.classes.size());
        const EpochReport& last = summary.epochs.back();
        if (last.validation.value_or(last.training).accuracy < chance + leastSkill * (1 - chance)) {
            notes_.push_back(std::format(
                "The {} model's accuracy is near chance. Train for longer, or with another learning rate.",
                titleOf(recipe.head)));
        }
        ModelConfig config = setup_.config;
        config.preprocessing = PreprocessingChoices::allOf(data_.preprocessing);
        config.training = textOf(summary);
        saveModel(file, state.weights, config);
    }

    TrainingRequest request_;
    const TrainingObserver& observer_;
    const std::stop_token stop_;
    const TrainingSetup setup_;
    const fs::path resumeFile_;
    const std::size_t models_;
    TrainingData data_;
    ResumePoint point_;
    std::vector<std::string> notes_; ///< On the result.
    Clock::time_point began_;
    Clock::time_point lastReport_;
    std::int64_t stepsHere_ = 0; ///< Since this call began.
};

} // namespace

TrainingResult trainModel(const TrainingRequest& request, const TrainingObserver& observer, Stopped stopped,
                          const std::stop_token& stop) {
    return Training(request, observer, stop).run(stopped);
}

} // namespace oodscope
