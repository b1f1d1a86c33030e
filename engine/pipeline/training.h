#pragma once

#include "core/image_list.h"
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
    double done = 0;           ///< The share of all steps.
    std::optional<double> secondsLeft;
};

struct TrainingObserver {
    std::function<void(const TrainingPlan&)> onStart;
    /// Before a model's first step, after each epoch, and a few times a second between.
    std::function<void(const TrainingStatus&)> onProgress;
};

struct TrainingResult {
    /// The images to measure the model on. `fit` is a sample of those that it was trained on.
    std::vector<std::filesystem::path> fit;
    std::vector<std::filesystem::path> validation;
    std::vector<std::filesystem::path> unknown;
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

/// The request that takes a stopped training up again.
TrainingRequest requestIn(const std::filesystem::path& resumeFile);

/// A sentence on what the head gives, and one on where it is known to give little. The second may be empty.
std::string_view summaryOf(HeadKind head);
std::string_view cautionAbout(HeadKind head, Origin origin);

} // namespace oodscope
