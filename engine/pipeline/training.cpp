#include "pipeline/training.h"

#include "formats/atomic_file.h"
#include "formats/hash.h"
#include "formats/input_file.h"
#include "hub/hub_name.h"
#include "model/threads.h"
#include "pipeline/training/resume_file.h"
#include "pipeline/training/setup.h"
#include "pipeline/training/task.h"

#include <chrono>
#include <format>
#include <fstream>

#include <unistd.h>

namespace oodscope {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

TrainingRequest withAbsolutePaths(TrainingRequest request) {
    for (fs::path* path : {&request.data, &request.labels, &request.validation, &request.from,
                           &request.classesFile, &request.out, &request.baseline}) {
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

bool haveSameShapes(const Weights& some, const Weights& others) {
    return std::ranges::equal(some, others, [](const auto& one, const auto& other) {
        return one.first == other.first && one.second.sizes() == other.second.sizes();
    });
}

class Training {
public:
    Training(const TrainingRequest& request, const TrainingObserver& observer, std::stop_token stop)
        : request_(withAbsolutePaths(request)), observer_(observer), stop_(std::move(stop)),
          task_((request_.recipe.head == HeadKind::CalDetr ? makeDetectorTask : makeClassifierTask)(request_,
                                                                                                    stop_)),
          resumeFile_(resumeFileOf(request_.out)), models_(request_.baseline.empty() ? 1 : 2) {}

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
        std::string parts;
        explainingFaults([&] { parts = task_->load(stop_); });
        const std::string fingerprint = hexOf(digestOf(std::as_bytes(std::span(parts))));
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
        Setup setup = task_->setup();
        setup.run = RunSetup{.model = request_.out,
                             .hash = hexOf(digestOfFile(InputFile(request_.out))),
                             .device = request_.device};
        return {std::make_shared<const Setup>(std::move(setup)),
                models_ == 2 ? request_.baseline : task_->startFile(), notes_};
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
        TrainingPlan plan = task_->plan();
        if (resumes) {
            plan.notes.push_back("Resumed from " + resumeFile_.filename().string() + ".");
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
        const Weights start = task_->firstWeights(recipe);
        if (model == point_.record.models.size()) {
            point_.record.models.emplace_back();
            point_.weights = start;
            point_.moments.clear();
        }
        const TrainingProgress& progress = point_.record.models.back();
        if (!haveSameShapes(point_.weights, start) || std::ssize(progress.epochs) > recipe.epochs) {
            throw InputError(resumeFile_.filename().string() + " is damaged. Restart to discard it.");
        }
        Learner& trainer = task_->begin(recipe, {point_.weights, point_.moments, progress});
        report(trainer);
        try {
            while (std::ssize(trainer.progress().epochs) < recipe.epochs) {
                runEpoch(trainer);
            }
        } catch (const Cancelled&) {
            keep(trainer);
            throw;
        }
        std::ranges::move(task_->write(recipe, isBaseline ? waitingBaseline() : request_.out, stop_),
                          std::back_inserter(notes_));
    }

    void runEpoch(Learner& trainer) {
        while (trainer.progress().steps < trainer.stepsPerEpoch()) {
            throwIfStopped(stop_);
            trainer.step();
            ++stepsHere_;
            if (Clock::now() - lastReport_ > std::chrono::milliseconds(200)) {
                report(trainer);
            }
        }
        task_->finishEpoch(stop_);
        keep(trainer);
        report(trainer);
    }

    void keep(const Learner& trainer) {
        TrainerState state = trainer.state();
        point_.weights = std::move(state.weights);
        point_.moments = std::move(state.moments);
        point_.record.models.back() = std::move(state.progress);
        writeResumeFile(resumeFile_, point_);
    }

    void report(const Learner& trainer) {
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

    TrainingRequest request_;
    const TrainingObserver& observer_;
    const std::stop_token stop_;
    const std::unique_ptr<TrainingTask> task_;
    const fs::path resumeFile_;
    const std::size_t models_;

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
