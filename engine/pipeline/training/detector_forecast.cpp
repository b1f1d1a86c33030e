// What fine-tuning a detector will take, timed on one of its images.
#include "core/error.h"
#include "model/threads.h"
#include "pipeline/training/detector_setup.h"
#include "pipeline/training/setup.h"

#include <chrono>

namespace oodscope {

TrainingForecast forecastDetectorTraining(const TrainingRequest& request, const std::stop_token& stop) {
    const DetectorSetup setup(request, stop);
    TrainingForecast forecast{setup.plan()};
    TrainingPlan& plan = forecast.plan;
    plan.validationImages =
        setup.validation ? setup.validation->images.size()
                         : static_cast<std::size_t>(request.validationShare * setup.data.images.size());
    plan.images = setup.data.images.size() - (setup.validation ? 0 : plan.validationImages);
    const PlacedDetr placed(setup.start, setup.device);
    const auto began = std::chrono::steady_clock::now();
    std::vector<DetectorExample> sample;
    for (const std::uint32_t image : setup.data.images) {
        try {
            const ThreadLimit oneThread(1);
            sample.push_back(setup.exampleOf(setup.data, image, placed, placed.openBackbone(), stop).first);
            break;
        } catch (const InputError&) { // NOLINT(bugprone-empty-catch): the training itself names such files.
        }
    }
    if (sample.empty()) {
        throw InputError("No labelled image in " + request.data.string() + " can be used.");
    }
    const double loading = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    explainingFaults([&] {
        const ThreadLimit allCores(coreBudget());
        DetectorTrainer trainer(setup.start, {setup.start.model.weights}, sample,
                                setup.startInfo.preprocessing, request.recipe, setup.device);
        trainer.step();
        // A pass with no gradients takes about a third as long.
        forecast.seconds =
            loading * (plan.images + plan.validationImages) / coreBudget() +
            trainer.progress().seconds * request.recipe.epochs * (plan.images + plan.validationImages / 3.0);
    });
    return forecast;
}

} // namespace oodscope
