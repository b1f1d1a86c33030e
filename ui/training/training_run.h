#pragma once

#include "pipeline/training.h"

#include <QObject>

#include <thread>

namespace oodscope {

/// One training at a time, on a thread of its own. Destroying it stops the training, which can be resumed.
class TrainingRun : public QObject {
    Q_OBJECT

public:
    enum class Stage : std::uint8_t { Idle, Reading, Training, Stopping, Stopped, Failed, Done };

    struct State {
        Stage stage = Stage::Idle;
        TrainingRequest request;
        std::optional<TrainingPlan> plan;
        TrainingStatus status;
        TrainingResult result;
        std::string failure;
    };

    void start(const TrainingRequest& request, Stopped stopped);
    /// Returns at once; the step in hand is finished first.
    void stop();

    const State& state() const { return state_; }
    bool isBusy() const {
        return state_.stage == Stage::Reading || state_.stage == Stage::Training ||
               state_.stage == Stage::Stopping;
    }

signals:
    void changed();
    /// After changed(), whatever the outcome.
    void ended();

private:
    void work(const TrainingRequest& request, Stopped stopped, const std::stop_token& stop);
    /// From the worker: has the interface thread edit the state.
    void post(std::function<void()> edit);

    State state_;
    std::jthread worker_; ///< Last, so that it stops before the rest is destroyed.
};

} // namespace oodscope
