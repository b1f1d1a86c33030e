#include "ui/lab/lab_runner.h"

#include "pipeline/lab/score_gradient.h"

#include <QElapsedTimer>

namespace oodscope {
namespace {

/// With a model slower than this, gradients and traces wait for a pause in the dragging.
constexpr qint64 slowReadingMs = 15;
constexpr int pauseMs = 150;

LabQuestion ofFirstModel(const LabQuestion& question) {
    return {question.scene,
            {question.models.begin(), question.models.begin() + (question.models.empty() ? 0 : 1)}};
}

LabQuestion without(Knob knob, const LabQuestion& question) {
    return {question.scene.with(question.scene.edits.without(knob)), question.models};
}

bool haveSameFirstModel(const LabQuestion& one, const LabQuestion& other) {
    return !one.models.empty() && !other.models.empty() &&
           readAlike(*one.models.front(), *other.models.front());
}

/// The message of what it throws.
std::string failureOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& error) {
        return error.what();
    }
    return {};
}

} // namespace

bool LabQuestion::operator==(const LabQuestion& other) const {
    return scene == other.scene &&
           std::ranges::equal(models, other.models,
                              [](const auto& one, const auto& two) { return readAlike(*one, *two); });
}

LabRunner::LabRunner()
    : reading_([](const Delivery& deliver) { deliver(); }), followingUp_([this](const Delivery& deliver) {
          deliver();
          followUp();
      }) {
    pause_.setSingleShot(true);
    pause_.setInterval(pauseMs);
    connect(&pause_, &QTimer::timeout, this, &LabRunner::followUp);
}

void LabRunner::ask(LabQuestion question, LabExtras extras) {
    if (question == question_ && extras == extras_) {
        return;
    }
    const LabQuestion tracedBefore = traceQuestion();
    const bool tracesAnotherKnob = std::exchange(extras_, extras).trace != extras.trace;
    const LabQuestion before = std::exchange(question_, std::move(question));
    if (tracesAnotherKnob || traceQuestion() != tracedBefore) {
        std::exchange(stop_, {}).request_stop();
    }
    // An old gradient stands in only while a push goes on, and only for the same image and score.
    if (!haveSameFirstModel(before, question_) || before.scene.image != question_.scene.image ||
        (isPushed() && !before.scene.edits.moves(Knob::Push) && !hasFinalDirection())) {
        gradient_ = {};
        emit gradientArrived();
    }
    if (question_.models.empty()) {
        reading_.abandon();
        answer_ = {};
        trace_ = {};
        return;
    }
    if (question_ != before) {
        askForReadings();
    }
    if (isModelSlow_ && (gradient_.direction || !isPushed())) {
        pause_.start();
    } else {
        pause_.stop();
        followUp();
    }
}

bool LabRunner::isPushed() const {
    return question_.scene.edits.moves(Knob::Push);
}

bool LabRunner::hasFinalDirection() const {
    return without(Knob::Push, gradient_.question) == without(Knob::Push, ofFirstModel(question_));
}

bool LabRunner::hasFinalAnswer() const {
    return answer_.question == question_ &&
           (!isPushed() || (hasFinalDirection() && answer_.direction == gradient_.direction));
}

bool LabRunner::hasFinalTrace() const {
    return trace_.values.knob == extras_.trace && trace_.question == traceQuestion();
}

std::string LabRunner::gradientObstacle() const {
    if (question_.models.empty()) {
        return {};
    }
    return gradient_.failure.empty() ? whyNoGradient(*question_.models.front()) : gradient_.failure;
}

LabQuestion LabRunner::traceQuestion() const {
    return extras_.trace ? without(*extras_.trace, question_) : LabQuestion();
}

void LabRunner::askForReadings() {
    if (isPushed() && !gradient_.direction && gradient_.failure.empty()) {
        return;
    }
    reading_.refresh([this, answer = Answer{question_,
                                            isPushed() ? gradient_.direction : nullptr,
                                            {},
                                            isPushed() ? gradient_.failure : ""}]() mutable -> Delivery {
        QElapsedTimer timer;
        timer.start();
        const auto read = [&answer] {
            const PixelSlopes none;
            std::vector<LabReading> readings(answer.question.models.size());
            std::ranges::transform(answer.question.models, readings.begin(), [&](const SnapshotPtr& model) {
                return readLab(model, answer.question.scene, answer.direction ? *answer.direction : none);
            });
            answer.readings = std::move(readings);
        };
        answer.failure = answer.failure.empty() ? failureOf(read) : answer.failure;
        return [this, answer = std::move(answer), isSlow = timer.elapsed() > slowReadingMs] {
            answer_ = answer;
            isModelSlow_ = isSlow;
            emit answered();
        };
    });
}

void LabRunner::followUp() {
    if (followingUp_.isBusy() || pause_.isActive() || question_.models.empty()) {
        return;
    }
    const bool lacksSaliency = extras_.saliency && gradient_.failure.empty() &&
                               (!gradient_.saliency || gradient_.question != ofFirstModel(question_));
    if ((isPushed() && !hasFinalDirection()) || lacksSaliency) {
        takeGradient();
    } else if (extras_.trace && !hasFinalTrace()) {
        takeTrace();
    }
}

void LabRunner::takeGradient() {
    followingUp_.refresh(
        [this, wantsSaliency = extras_.saliency,
         gradient = Gradient{ofFirstModel(question_),
                             hasFinalDirection() ? gradient_.direction : nullptr}]() mutable -> Delivery {
            gradient.failure = failureOf([&] {
                const auto& [scene, models] = gradient.question;
                if (!gradient.direction) {
                    gradient.direction =
                        std::make_shared<const PixelSlopes>(pushDirection(*models.front(), scene));
                }
                if (wantsSaliency) {
                    gradient.saliency = labSaliency(*models.front(), scene, *gradient.direction);
                }
            });
            return [this, gradient = std::move(gradient)] {
                if (!haveSameFirstModel(gradient.question, question_) ||
                    gradient.question.scene.image != question_.scene.image) {
                    return;
                }
                gradient_ = gradient;
                if (isPushed() && !hasFinalAnswer()) {
                    askForReadings();
                }
                emit gradientArrived();
            };
        });
}

void LabRunner::takeTrace() {
    followingUp_.refresh([this, trace = Trace{traceQuestion(), {*extras_.trace}},
                          stop = stop_.get_token()]() mutable -> Delivery {
        trace.failure = failureOf([&] {
            trace.values = traceLab(trace.question.models, trace.question.scene, trace.values.knob, stop);
        });
        return [this, trace = std::move(trace), stop] {
            if (!stop.stop_requested()) {
                trace_ = trace;
                emit traceArrived();
            }
        };
    });
}

} // namespace oodscope
