#pragma once

#include "pipeline/lab/lab.h"
#include "ui/common/latest_job.h"

#include <QTimer>

namespace oodscope {

struct LabQuestion {
    LabScene scene;
    std::vector<SnapshotPtr> models; ///< With none, there is nothing to ask.

    bool operator==(const LabQuestion& other) const;
};

/// What is wanted besides the readings.
struct LabExtras {
    bool saliency = false;
    std::optional<Knob> trace;

    bool operator==(const LabExtras&) const = default;
};

/// Answers the lab's newest question off the interface thread. Readings have a job to themselves, so that
/// they never wait behind a gradient or a trace. Until a new gradient is in, a push follows the last one.
class LabRunner : public QObject {
    Q_OBJECT

public:
    struct Answer {
        LabQuestion question;
        std::shared_ptr<const PixelSlopes> direction; ///< Null with no push.
        std::vector<LabReading> readings;             ///< For each model; none after a failure.
        std::string failure;
    };

    struct Gradient {
        LabQuestion question; ///< Of the first model alone.
        std::shared_ptr<const PixelSlopes> direction;
        std::optional<HeatMap> saliency;
        std::string failure;
    };

    struct Trace {
        LabQuestion question; ///< With the traced knob at rest.
        LabTrace values;      ///< With no positions after a failure.
        std::string failure;
    };

    LabRunner();
    ~LabRunner() override { stop_.request_stop(); }

    void ask(LabQuestion question, LabExtras extras);

    /// These may belong to earlier questions.
    const Answer& answer() const { return answer_; }
    const Gradient& gradient() const { return gradient_; }
    const Trace& trace() const { return trace_; }

    bool hasFinalAnswer() const;
    bool hasFinalTrace() const;
    bool isBusy() const { return reading_.isBusy() || followingUp_.isBusy() || pause_.isActive(); }
    /// Why the first model's score has no gradient; empty when it may have one.
    std::string gradientObstacle() const;

signals:
    void answered();
    void gradientArrived();
    void traceArrived();

private:
    /// What a job does with its result, on the interface thread.
    using Delivery = std::function<void()>;

    bool isPushed() const;
    bool hasFinalDirection() const;
    LabQuestion traceQuestion() const;
    void askForReadings();
    void followUp();
    void takeGradient();
    void takeTrace();

    LabQuestion question_;
    LabExtras extras_;
    Answer answer_;
    Gradient gradient_;
    Trace trace_;
    bool isModelSlow_ = false;
    QTimer pause_;
    std::stop_source stop_;
    LatestJob<Delivery> reading_;
    LatestJob<Delivery> followingUp_;
};

} // namespace oodscope
