// How a Workbench puts cross-validated heads in the place of the model's own, and keeps them true to the
// sets.
#include "audit/linear_head.h"
#include "pipeline/work/workbench.h"

#include <format>

namespace oodscope {
namespace {

void checkFeatures(const ModelInfo& model) {
    if (model.layout.features == 0 || model.layout.features > mostHeadFeatures) {
        throw InputError(
            std::format("A head is fitted on 1 to {} features, and {} gives {}. Open another model.",
                        mostHeadFeatures, model.name, model.layout.features));
    }
}

} // namespace

void Workbench::chooseHead(bool fitted) {
    if (fitted && !run_) {
        throw InputError("Open a model first: a head is fitted on its features.");
    }
    if (fitted && run_->info().layout.isDetector()) {
        throw InputError("A head is fitted on a label for each image, and a detector's labels are boxes.");
    }
    whyNoHead_.clear();
    if (fitted) {
        choices_.rule.reset();
    }
    if (std::exchange(wantsHead_, fitted) != fitted) {
        state_.temperature = {};
        choices_.chosen = 0;
    }
    relabel();
    choicesChanged();
}

std::string Workbench::basisOfHead() const {
    std::string basis = sets_.basis();
    if (const auto& file = sets_.labelFile()) {
        basis += std::format("{} {}", file->path.native(), file->written.time_since_epoch().count());
    }
    return basis;
}

bool Workbench::awaitsHead() const {
    return wantsHead_ && run_ && run_->head() == nullptr;
}

void Workbench::dropOutdatedHead() {
    if (wantsHead_ && headBasis_ == basisOfHead()) {
        return;
    }
    headJob_.reset();
    if (run_ && run_->head() != nullptr) {
        changeHead(nullptr);
    }
}

void Workbench::changeHead(std::unique_ptr<FittedHead> head) {
    board_.reset();
    halt();
    run_->useHead(std::move(head));
    for (std::size_t place = 0; SetResults& set : sets_) {
        if (run_->head() == nullptr) {
            set.restart();
            continue;
        }
        const std::vector<Problem> failures = *set.view().failures;
        set.restart();
        const auto& locations = run_->head()->locations[place++];
        for (std::uint32_t index = 0; index < locations.size(); ++index) {
            if (locations[index]) {
                set.record(index, *locations[index], run_->outputs().contentAt(*locations[index]));
            } else {
                set.fail(index, std::ranges::lower_bound(failures, set.view().images->paths[index], {},
                                                         &Problem::path)
                                    ->reason);
            }
        }
    }
    board_.emplace(*run_, sets_, choices_, scales_, wake_);
}

void Workbench::workOnHead() {
    try {
        if (headJob_ && headJob_->hasEnded()) {
            changeHead(std::make_unique<FittedHead>(std::exchange(headJob_, nullptr)->finish()));
            relabel();
        } else if (!headJob_ && sets_.totals().waiting == 0) {
            startFittingHead();
        }
    } catch (const std::exception& error) {
        chooseHead(false);
        whyNoHead_ = error.what();
    }
}

void Workbench::startFittingHead() {
    checkFeatures(run_->info());
    HeadPlan plan = planHead(sets_.labelNames());
    std::vector<std::vector<std::int32_t>> labels;
    for (const SetResults& set : sets_) {
        const std::vector<std::int32_t>& classOfName = plan.labels[labels.size()].classOfName;
        const std::span names = set.givenLabels().nameOfImage;
        std::ranges::transform(names, labels.emplace_back(names.size()).begin(), [&](std::int32_t name) {
            return name == noLabel ? noLabel : classOfName[name];
        });
    }
    headBasis_ = basisOfHead();
    headJob_ = std::make_unique<BackgroundJob<FittedHead>>(
        [state = snapshot(), plan = std::move(plan), labels = std::move(labels)](const JobControl& control) {
            return fitHead(state, plan, labels, control);
        },
        coreBudget(), wake_);
}

} // namespace oodscope
