// What a Run lends to the check of its preprocessing.
#include "model/aten_executor.h"
#include "pipeline/work/run.h"

namespace oodscope {

PreprocessingTrial Run::trial(const std::stop_token& stop) const {
    const auto executorFor = [this, stop](const Preprocessing& preprocessing) {
        return program()
                   ? makeAtenExecutor(*program(), preprocessing)
                   : loadModel(info().path, PreprocessingChoices::allOf(preprocessing), request_.device, stop)
                         .runnable.executor;
    };
    return {*guess_, request_.preprocessing, info().layout, runnable_->inputMismatch, executorFor};
}

std::unique_ptr<Run> Run::reopenedWith(const Preprocessing& preprocessing,
                                       const std::stop_token& stop) const {
    ModelRequest changed = request_;
    changed.preprocessing = PreprocessingChoices::allOf(preprocessing);
    auto run = std::make_unique<Run>(std::move(changed), stop);
    run->request_ = request_;
    run->guess_ = guess_;
    return run;
}

void Run::noteCheck(const PreprocessingVerdict& verdict) {
    model_.info.preprocessingOrigin =
        verdict.isBorneOut ? PreprocessingOrigin::Checked : PreprocessingOrigin::Guessed;
    model_.info.preprocessingCheck = verdict.account;
}

} // namespace oodscope
