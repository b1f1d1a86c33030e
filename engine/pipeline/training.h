#pragma once

#include "core/setup.h"
#include "core/training_progress.h"
#include "core/training_request.h"

#include <functional>
#include <stop_token>

// All of these block, and throw InputError for what cannot be used.
namespace oodscope {

struct ClassFolder {
    std::string name;
    std::size_t images = 0;
};

std::vector<ClassFolder> classFoldersIn(const std::filesystem::path& data, const std::stop_token& stop = {});

struct TrainingPlan {
    std::string architecture;
    std::string device;
    PixelSize size;
    std::size_t parameters = 0;
    std::size_t classes = 0;
    std::size_t images = 0; ///< To train on.
    std::size_t validationImages = 0;
    std::size_t unknownImages = 0;
    std::vector<Problem> leftOut;
    std::vector<std::string> notes; ///< Sentences on what was assumed, or will mislead.
};

struct TrainingForecast {
    TrainingPlan plan;  ///< No image has been read yet, so its counts are approximate.
    double seconds = 0; ///< From a few timed steps; the baseline's are included.
};

TrainingForecast forecastTraining(const TrainingRequest& request, const std::stop_token& stop = {});

struct TrainingStatus {
    struct Model {
        HeadKind head = HeadKind::Linear;
        TrainingProgress progress;
    };

    std::vector<Model> models; ///< Those that were begun; a baseline comes first.
    int epochs = 0;            ///< For each.
    std::int64_t stepsPerEpoch = 1;
    double done = 0; ///< The share of all steps.
    std::optional<double> secondsLeft;
};

struct TrainingObserver {
    std::function<void(const TrainingPlan&)> onStart;
    /// Before a model's first step, after each epoch, and a few times a second between.
    std::function<void(const TrainingStatus&)> onProgress;
};

struct TrainingResult {
    /// For Session::restore(): the model, a sample of its training images as fit, the validation images as id
    /// and the unknown classes as ood.
    std::shared_ptr<const Setup> setup;
    std::filesystem::path baseline; ///< The twin, or else the model that training started from. May be empty.
    std::vector<std::string> notes;
};

/// What to do with a stopped training that lies where the model would go.
enum class Stopped : std::uint8_t { Resume, Discard };

/// Writes one safetensors file that holds its own preprocessing and classes, and only once training is done.
/// Until then resumeFileOf(out) has the last whole epoch, and after a stop, which throws Cancelled, the last
/// step.
TrainingResult trainModel(const TrainingRequest& request, const TrainingObserver& observer,
                          Stopped stopped = Stopped::Resume, const std::stop_token& stop = {});

inline constexpr std::string_view resumeExtension = ".resume";

inline std::filesystem::path resumeFileOf(std::filesystem::path out) {
    return out += resumeExtension;
}

/// `wanted`, or the first of NAME-2, NAME-3… that is no file yet.
std::filesystem::path unusedPath(const std::filesystem::path& wanted);

/// The request that takes a stopped training up again.
TrainingRequest requestIn(const std::filesystem::path& resumeFile);
/// How far it had come, in whole epochs.
TrainingStatus statusIn(const std::filesystem::path& resumeFile);

/// A sentence on what the head gives, and one on where it is known to give little. The second may be empty.
std::string_view summaryOf(HeadKind head);
std::string_view cautionAbout(HeadKind head, Origin origin);

} // namespace oodscope
