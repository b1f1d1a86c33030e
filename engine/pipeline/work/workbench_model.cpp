// The requests to a Workbench that bring, change or drop its model.
#include "core/error.h"
#include "core/precision_trial.h"
#include "formats/coco/coco_file.h"
#include "pipeline/work/workbench.h"

#include <utility>

namespace oodscope {

void Workbench::openModel(ModelRequest request, const std::stop_token& stop) {
    throwIfStopped(stop);
    beginSlowStep(Activity::LoadingModel, request.path);
    const CocoKind kind = cocoKindOf(request.path);
    if (kind == CocoKind::Results) {
        openResults(request.path, stop);
        return;
    }
    if (kind == CocoKind::Annotations) {
        throw InputError(request.path.filename().string() +
                         " holds COCO annotations. Give it as the labels, beside a detector or its results.");
    }
    halt();
    const auto showDownload = [this](const std::string& line) {
        slowStep_->subject = line;
        announce_();
    };
    auto run = std::make_unique<Run>(std::move(request), stop, showDownload);
    const bool isNewFormat = !run_ || run_->request().precision.format != run->request().precision.format;
    if (const std::string obstacle = run->obstacleToPrecision(); isNewFormat && !obstacle.empty()) {
        throw InputError(obstacle);
    }
    if (!missing_.run || missing_.run->hash != run->info().hash) {
        replaceRun(std::move(run));
        return;
    }
    // The workspace's model has turned up elsewhere, and gets its settings back.
    Setup stored = missing_;
    stored.run->model = std::exchange(run, nullptr)->info().path;
    restoreModel(*stored.run, stop);
    restoreChoices(stored, stop);
}

void Workbench::replaceRun(std::unique_ptr<Run> run) {
    const bool inputChanges = run_ && run_->info().preprocessing != run->info().preprocessing;
    const bool isOtherModel = !run_ || run_->ownInfo().hash != run->info().hash;
    board_.reset();
    headJob_.reset();
    wantsHead_ &= !isOtherModel;
    missing_.run.reset();
    missing_.resultsFile.clear();
    boxes_.results.reset();
    // A rule and a temperature belong to one model. Another device or other class names leave it the same.
    if (isOtherModel || inputChanges) {
        choices_.rule.reset();
        state_.temperature = {};
    }
    if (run_ && keyOf(run_->ownInfo().precision) != keyOf(run->info().precision)) {
        choices_.rule.reset();
    }
    if (isOtherModel || run_->classes() != run->classes()) {
        labelMapping_.clear();
    }
    run_ = std::move(run);
    checkedOn_.clear();
    triedOn_.reset();
    if (demo_ && !demo_->holds(run_->request().path)) {
        removeDemoSets();
    }
    if (!choices_.rule && !wantsHead_ && !whyModelCannot(choices_.chosen, *run_).empty()) {
        choices_.chosen = 0;
    }
    if (inputChanges) {
        remakeStandIns();
    }
    for (SetResults& set : sets_) {
        set.restart();
    }
    relabel();
    board_.emplace(*run_, sets_, choices_, scales_, wake_);
    startAfterCancel();
}

void Workbench::reviseModel(const std::function<void(ModelRequest&)>& edit, const std::stop_token& stop) {
    if (!run_) {
        throw InputError("Open a model first.");
    }
    ModelRequest request = run_->request();
    edit(request);
    openModel(std::move(request), stop);
}

void Workbench::dropRun() {
    halt();
    board_.reset();
    headJob_.reset();
    run_.reset();
    choices_.rule.reset();
    state_.temperature = {};
}

} // namespace oodscope
