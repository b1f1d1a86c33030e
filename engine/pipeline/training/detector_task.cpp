#include "model/files/stored_weights.h"
#include "pipeline/training/data.h"
#include "pipeline/training/detector_setup.h"
#include "pipeline/training/task.h"
#include "pipeline/work/each_core.h"

#include <atomic>
#include <format>
#include <set>

namespace oodscope {
namespace {

struct Examples {
    std::vector<DetectorExample> examples;
    std::vector<std::uint32_t> images;
};

struct Loaded {
    std::uint32_t image = 0;
    DetectorExample example;
    ContentId content{};
    std::string failure;
};

class DetectorTask final : public TrainingTask {
public:
    DetectorTask(const TrainingRequest& request, const std::stop_token& stop)
        : request_(request), setup_(request, stop) {}

    std::string load(const std::stop_token& stop) override {
        const PlacedDetr placed(setup_.start, setup_.device);
        std::vector<Loaded> own = loadAll(setup_.data, placed, stop);
        // By content, which is shuffled and keeps copies on one side.
        std::ranges::stable_sort(own, {}, &Loaded::content);
        const auto aside =
            setup_.validation ? 0 : static_cast<std::size_t>(request_.validationShare * own.size());
        std::set<ContentId> trained;
        for (const Loaded& loaded : own) {
            const bool validates = aside > 0 && loaded.content <= own[aside - 1].content;
            take(validates ? validation_ : training_, loaded);
            if (!validates) {
                trained.insert(loaded.content);
            }
        }
        for (const Loaded& loaded :
             setup_.validation ? loadAll(*setup_.validation, placed, stop) : std::vector<Loaded>()) {
            if (trained.contains(loaded.content)) {
                leftOut_.push_back(
                    {setup_.validation->list.paths[loaded.image], "it is a training image too"});
            } else {
                take(validation_, loaded);
            }
        }
        if (training_.examples.empty()) {
            throw InputError("No image is left to train on. " +
                             (leftOut_.empty() ? "Keep fewer aside."
                                               : leftOut_.front().path + " is left out, since " +
                                                     leftOut_.front().reason + "."));
        }
        if (objectsIn(training_.examples) == 0) {
            throw InputError("The images that are left to train on have no object in the annotations.");
        }
        return describe(setup_.startInfo.preprocessing) + setup_.startInfo.hash + fingerprint_;
    }

    TrainingPlan plan() const override {
        TrainingPlan plan = setup_.plan();
        plan.images = training_.images.size();
        plan.validationImages = validation_.images.size();
        plan.leftOut = leftOut_;
        return plan;
    }

    Setup setup() const override {
        Setup own;
        own.labelFile = setup_.annotations.path;
        if (!validation_.images.empty()) {
            const ImageList& list = setup_.validation ? setup_.validation->list : setup_.data.list;
            own.sets.push_back(setOf("validation", Role::Id, list, validation_.images));
        }
        return own;
    }

    std::filesystem::path startFile() const override { return setup_.startInfo.path; }
    Weights firstWeights(const Recipe& /*recipe*/) const override { return setup_.start.model.weights; }

    Learner& begin(const Recipe& recipe, const TrainerState& state) override {
        return trainer_.emplace(setup_.start, state, training_.examples, setup_.startInfo.preprocessing,
                                recipe, setup_.device);
    }

    void finishEpoch(const std::stop_token& stop) override {
        trainer_->finishEpoch(validation_.examples, stop);
    }

    std::vector<std::string> write(const Recipe& recipe, const std::filesystem::path& file,
                                   const std::stop_token& /*stop*/) override {
        const TrainerState state = trainer_->state();
        ModelConfig config = setup_.config;
        config.training = textOf({recipe,
                                  setup_.startInfo.name,
                                  training_.images.size(),
                                  validation_.images.size(),
                                  {},
                                  state.progress.epochs});
        saveModel(file, state.weights, config);
        return {};
    }

private:
    std::vector<Loaded> loadAll(const DetectorSetup::Part& part, const PlacedDetr& placed,
                                const std::stop_token& stop) {
        std::vector<Loaded> all(part.images.size());
        std::atomic<std::size_t> next = 0;
        onEachCore([&] {
            const BackboneRun backbone = placed.openBackbone();
            for (std::size_t index = next++; index < all.size(); index = next++) {
                throwIfStopped(stop);
                Loaded& loaded = all[index];
                loaded.image = part.images[index];
                try {
                    std::tie(loaded.example, loaded.content) =
                        setup_.exampleOf(part, loaded.image, placed, backbone, stop);
                } catch (const InputError& error) {
                    loaded.failure = error.what();
                }
            }
        });
        for (const Loaded& loaded : all) {
            if (!loaded.failure.empty()) {
                leftOut_.push_back({part.list.paths[loaded.image], loaded.failure});
            }
        }
        std::erase_if(all, [](const Loaded& loaded) { return !loaded.failure.empty(); });
        return all;
    }

    void take(Examples& into, const Loaded& loaded) {
        into.examples.push_back(loaded.example);
        into.images.push_back(loaded.image);
        fingerprint_ += std::format("{} {}", &into == &training_, static_cast<std::uint64_t>(loaded.content));
        for (const at::Tensor& part : {loaded.example.targets.classes, loaded.example.targets.boxes}) {
            fingerprint_.append(static_cast<const char*>(part.const_data_ptr()), part.nbytes());
        }
    }

    const TrainingRequest& request_;
    const DetectorSetup setup_;
    Examples training_;
    Examples validation_;
    std::vector<Problem> leftOut_;
    std::string fingerprint_;
    std::optional<DetectorTrainer> trainer_;
};

} // namespace

std::unique_ptr<TrainingTask> makeDetectorTask(const TrainingRequest& request, const std::stop_token& stop) {
    return std::make_unique<DetectorTask>(request, stop);
}

} // namespace oodscope
