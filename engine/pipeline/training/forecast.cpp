// What a training will take, found without reading its images.
#include "images/scan.h"
#include "model/threads.h"
#include "pipeline/training/data.h"
#include "pipeline/training/detector_setup.h"
#include "train/trainer.h"

#include <chrono>
#include <cmath>

namespace oodscope {
namespace {

struct SecondsPerImage {
    double training = std::numeric_limits<double>::infinity();
    double validation = 0;
};

double secondsFor(const auto& work) {
    const auto began = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

/// The best of a few steps on noise, after one that warms up.
SecondsPerImage timeSteps(const TrainingSetup& setup, Recipe recipe, std::size_t images,
                          const std::stop_token& stop) {
    constexpr std::size_t mostPixels = std::size_t{128} * 32 * 32;
    constexpr int mostSteps = 4;
    constexpr double enoughSeconds = 1.5;
    const PixelSize size = setup.preprocessing.size;
    // On a CPU a step's time follows its images, so a slow network is timed on fewer.
    const std::size_t affordable =
        setup.device.is_cpu()
            ? mostPixels / size.area() / (1 + countParameters(setup.start.network) / 4'000'000)
            : images;
    const std::size_t count =
        std::max<std::size_t>(2, std::min({batchSizeOf(recipe, size), images, affordable}));
    recipe.batchSize = static_cast<double>(count);
    recipe.learningRate = 0;

    TrainingImages noise{size, std::vector<std::uint8_t>(mostSteps * count * size.area() * Picture::channels),
                         std::vector<std::int64_t>(mostSteps * count)};
    std::minstd_rand random(recipe.seed);
    std::ranges::generate(noise.pixels, random);
    std::ranges::generate(noise.labels, [&] { return random() % 2; });
    Trainer trainer(setup.start.network, {setup.start.weights}, noise, setup.preprocessing, recipe,
                    setup.device);
    SecondsPerImage timed;
    while (trainer.progress().steps < 2 ||
           (trainer.progress().steps < mostSteps && trainer.progress().seconds < enoughSeconds)) {
        throwIfStopped(stop);
        timed.training = std::min(timed.training, secondsFor([&] { trainer.step(); }) / count);
    }
    TrainingImages batch = BatchSource(noise, recipe).at(0, 0).images;
    trainer.evaluate(batch, stop);
    timed.validation = secondsFor([&] { trainer.evaluate(batch, stop); }) / count;
    return timed;
}

std::size_t knownImagesIn(const ImageList& list, const TrainingSetup& setup) {
    std::size_t count = 0;
    for (std::size_t index = 0; index < list.size(); ++index) {
        count +=
            setup.classOf(list, index).value_or(TrainingSetup::unknownClass) != TrainingSetup::unknownClass
                ? 1
                : 0;
    }
    return count;
}

} // namespace

std::vector<ClassFolder> classFoldersIn(const std::filesystem::path& data, const std::stop_token& stop) {
    const ImageList list = scanFolder(data, stop);
    std::vector<ClassFolder> classes(list.folders.size());
    std::ranges::transform(list.folders, classes.begin(),
                           [](const std::string& name) { return ClassFolder{name}; });
    for (const std::int32_t folder : list.folderOf) {
        if (folder != ImageList::noFolder) {
            ++classes[folder].images;
        }
    }
    return classes;
}

TrainingForecast forecastTraining(const TrainingRequest& request, const std::stop_token& stop) {
    if (request.recipe.head == HeadKind::CalDetr) {
        return forecastDetectorTraining(request, stop);
    }
    const TrainingSetup setup(request, stop);
    TrainingForecast forecast{setup.plan()};
    TrainingPlan& plan = forecast.plan;
    plan.images = knownImagesIn(setup.list, setup);
    if (setup.validationList) {
        plan.validationImages = knownImagesIn(*setup.validationList, setup);
    } else {
        plan.validationImages = static_cast<std::size_t>(request.validationShare * plan.images);
        plan.images -= plan.validationImages;
    }
    plan.unknownImages = unknownSetOf(setup).images->size();
    requireRoomFor(plan.images + plan.validationImages, plan.size);
    explainingFaults([&] {
        const ThreadLimit allCores(coreBudget());
        const SecondsPerImage timed = timeSteps(setup, request.recipe, plan.images, stop);
        const double epochs = request.recipe.epochs;
        const auto batch = static_cast<double>(std::min(batchSizeOf(request.recipe, plan.size), plan.images));
        const double settling = std::max(0.0, Trainer::passesToSettle * batch - epochs * plan.images);
        forecast.seconds = (timed.training * epochs * plan.images +
                            timed.validation * (epochs * plan.validationImages + settling)) *
                           (request.baseline.empty() ? 1 : 2);
    });
    return forecast;
}

} // namespace oodscope
