#include "ui/training/training_run.h"

#include "core/error.h"

namespace oodscope {

void TrainingRun::start(const TrainingRequest& request, Stopped stopped) {
    if (isBusy()) {
        return;
    }
    state_ = {.stage = Stage::Reading, .request = request};
    worker_ =
        std::jthread([this, request, stopped](const std::stop_token& stop) { work(request, stopped, stop); });
    emit changed();
}

void TrainingRun::stop() {
    if (isBusy()) {
        worker_.request_stop();
        state_.stage = Stage::Stopping;
        emit changed();
    }
}

void TrainingRun::work(const TrainingRequest& request, Stopped stopped, const std::stop_token& stop) {
    const auto onStart = [this](const TrainingPlan& plan) {
        post([this, plan] {
            state_.plan = plan;
            state_.stage = state_.stage == Stage::Stopping ? Stage::Stopping : Stage::Training;
        });
    };
    const auto onProgress = [this](const TrainingStatus& status) {
        post([this, status] { state_.status = status; });
    };
    try {
        post([this, result = trainModel(request, {onStart, onProgress}, stopped, stop)] {
            state_.result = result;
            state_.stage = Stage::Done;
        });
    } catch (const Cancelled&) {
        post([this] { state_.stage = Stage::Stopped; });
    } catch (const std::exception& error) {
        post([this, failure = std::string(error.what())] {
            state_.failure = failure;
            state_.stage = Stage::Failed;
        });
    }
}

void TrainingRun::post(std::function<void()> edit) {
    QMetaObject::invokeMethod(
        this,
        [this, edit = std::move(edit)] {
            edit();
            emit changed();
            if (!isBusy()) {
                emit ended();
            }
        },
        Qt::QueuedConnection);
}

} // namespace oodscope
