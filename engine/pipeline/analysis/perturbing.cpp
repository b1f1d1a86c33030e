#include "pipeline/analysis/perturbing.h"

#include "core/error.h"
#include "model/perturbation.h"
#include "model/torch_error.h"
#include "pipeline/analysis/analysis.h"
#include "pipeline/analysis/scored_rows.h"
#include "pipeline/work/scoring_job.h"
#include "score/batch.h"
#include "score/registry.h"

#include <format>

namespace oodscope {
namespace {

/// Enough to tell a few step sizes apart.
constexpr std::size_t mostImagesToChooseOn = 1000;

class Perturber {
public:
    Perturber(const Snapshot& snapshot, const ScoreMethod& method, const TensorProgram& program,
              const JobControl& control)
        : snapshot_(snapshot), method_(method), program_(program), control_(control) {}

    /// Adds to the work that progress is a share of.
    void expect(std::size_t images) { expected_ += images; }

    void run(std::vector<WorkItem> items, double stepSize,
             const std::function<void(ImageRef, double)>& onValue) {
        const ModelInfo& model = *snapshot_.model;
        const auto executor = perturbingExecutorFor(method_, snapshot_, program_, stepSize);
        scoreAll(*executor, model.preprocessing, std::move(items), control_.stop,
                 [&](const FinishedItem& finished) {
                     onValue(finished.item.image, valueOf(finished));
                     control_.onProgress(static_cast<double>(++done_) / static_cast<double>(expected_));
                 });
    }

private:
    double valueOf(const FinishedItem& finished) {
        const auto& [setId, index] = finished.item.image;
        const SetView& set = *snapshot_.find(setId);
        if (finished.row.empty() || finished.content != set.columns->content[index]) {
            throw InputError(std::format(
                "It could not be worked out for {} in {}: {}.", set.images->paths[index], set.name,
                finished.row.empty() ? finished.failure : "the file has changed since it was scored"));
        }
        input_.assign(snapshot_.model->layout.split(finished.row));
        return method_.score(input_, snapshot_.scoreSettings);
    }

    const Snapshot& snapshot_;
    const ScoreMethod& method_;
    const TensorProgram& program_;
    const JobControl& control_;
    ScoreInput input_;
    std::size_t expected_ = 0;
    std::size_t done_ = 0;
};

/// ID images, or fit images when there are none: never outliers.
std::vector<WorkItem> imagesToChooseOn(const Snapshot& snapshot) {
    std::vector<WorkItem> items;
    for (const Role role : {Role::Id, Role::Fit}) {
        for (const SetView& set : snapshot.sets) {
            for (const std::uint32_t index :
                 set.role == role ? scoredImagesOf(*set.columns) : std::vector<std::uint32_t>()) {
                items.push_back({{set.id, index}, set.images.get()});
            }
        }
        if (!items.empty()) {
            break;
        }
    }
    std::ranges::sort(items, {}, [&](const WorkItem& item) {
        return snapshot.find(item.image.set)->columns->content[item.image.index];
    });
    items.resize(std::min(items.size(), mostImagesToChooseOn));
    return items;
}

void chooseStep(Analysis& analysis, const Snapshot& snapshot, const std::vector<double>& sizes,
                Perturber& perturber) {
    const std::vector<WorkItem> items = imagesToChooseOn(snapshot);
    if (items.empty()) {
        throw InputError("It needs ID images to choose its step on.");
    }
    perturber.expect(items.size() * sizes.size());
    std::vector<double> sums;
    for (const double size : sizes) {
        double& sum = sums.emplace_back();
        perturber.run(items, size, [&](ImageRef, double value) { sum += value; });
    }
    analysis.stepSize = sizes[static_cast<std::size_t>(std::ranges::max_element(sums) - sums.begin())];
    analysis.note =
        std::format("ε is {}, which gives the highest mean score on {} {} images.", *analysis.stepSize,
                    items.size(), snapshot.find(items.front().image.set)->role == Role::Id ? "ID" : "fit");
}

} // namespace

std::unique_ptr<Executor> perturbingExecutorFor(const ScoreMethod& method, const Snapshot& snapshot,
                                                const TensorProgram& program, double stepSize) {
    const auto objective = [&method, settings = snapshot.scoreSettings,
                            layout = snapshot.model->layout](const at::Tensor& rows) {
        return method.perturbing.objective(OutputBatch::of(rows, layout), settings);
    };
    return makePerturbingExecutor(program, snapshot.model->preprocessing, objective, stepSize);
}

Analysis analysePerturbing(const Snapshot& snapshot, Analysis done, const TensorProgram& program,
                           const JobControl& control) {
    const ScoreMethod& method = *scoreRegistry()[done.score];
    std::vector<WorkItem> missing;
    for (const SetView& set : snapshot.sets) {
        const std::vector<double>& column = done.columns.try_emplace(set.id, blankColumn(set)).first->second;
        for (const std::uint32_t index : scoredImagesOf(*set.columns)) {
            if (std::isnan(column[index])) {
                missing.push_back({{set.id, index}, set.images.get()});
            }
        }
    }
    Perturber perturber(snapshot, method, program, control);
    perturber.expect(missing.size());
    try {
        const std::vector<double> sizes = method.perturbing.stepSizes(snapshot.scoreSettings);
        if (!done.stepSize && sizes.size() > 1) {
            chooseStep(done, snapshot, sizes, perturber);
        }
        perturber.run(std::move(missing), done.stepSize.value_or(sizes.front()),
                      [&](ImageRef image, double value) { done.columns[image.set][image.index] = value; });
    } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): what is done is kept.
    } catch (const InputError& error) {
        done.refusal = error.what();
    } catch (const std::exception& error) {
        done.refusal = "It needs the model's gradient, which could not be taken (" + gistOf(error) + ").";
    }
    return done;
}

} // namespace oodscope
