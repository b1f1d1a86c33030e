#include "ui/calibration/temperature_control.h"

#include "core/error.h"
#include "pipeline/temperature_fit.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/readings.h"

#include <QDoubleSpinBox>
#include <QSlider>

#include <cmath>

namespace oodscope {
namespace {

// The slider is logarithmic, with 1 in the middle.
constexpr int stepsEachWay = 200;
static_assert(Temperature::least * Temperature::most == 1);

double temperatureAt(int position) {
    const double exact = std::pow(Temperature::most, static_cast<double>(position) / stepsEachWay);
    return std::round(exact * 1000) / 1000;
}

int positionOf(double temperature) {
    return qRound(stepsEachWay * std::log(temperature) / std::log(Temperature::most));
}

constexpr auto fitExplanation = "Find the temperature with the lowest NLL on the labelled id images.";

} // namespace

TemperatureControl::TemperatureControl(SharedState& state, std::function<void()> edited)
    : state_(state), edited_(std::move(edited)), slider_(new QSlider(Qt::Horizontal)),
      number_(new QDoubleSpinBox), fit_(makeButton(Look::Plain, "Fit", fitExplanation)),
      reset_(
          makeButton(Look::Plain, "Reset", "Go back to the model’s own confidence, at a temperature of 1.")),
      setting_(slider_, [&state](const Temperature& chosen) { state.session().chooseTemperature(chosen); }),
      fitting_([this](std::optional<Temperature> fitted) {
          isFitting_ = false;
          if (fitted) {
              setting_.discardEdit();
              state_.session().chooseTemperature(*fitted);
          }
          display();
      }),
      seen_(state.snapshot()) {
    const QString explanation =
        "Divides the logits: above 1 the model is less sure. It changes confidence, but no "
        "prediction, score or threshold.";
    introduce(slider_, "temperatureSlider", "Temperature", explanation);
    slider_->setRange(-stepsEachWay, stepsEachWay);
    introduce(number_, "temperature", "Temperature value", explanation);
    number_->setDecimals(3);
    number_->setRange(Temperature::least, Temperature::most);
    number_->setSingleStep(0.05);
    number_->setKeyboardTracking(false);
    fit_->setObjectName("fitTemperature");
    fit_->setMinimumWidth(fontMetrics().horizontalAdvance("Fitting…") + 20);
    reset_->setObjectName("resetTemperature");

    QVBoxLayout* rows = makeColumn({slider_}, 0);
    rows->insertLayout(0,
                       makeRow({makeLabel(Look::Heading, "Temperature"), nullptr, number_, fit_, reset_}, 4));
    setLayout(rows);

    connect(slider_, &QAbstractSlider::valueChanged, this,
            [this](int position) { edit(temperatureAt(position)); });
    connect(number_, &QDoubleSpinBox::valueChanged, this, &TemperatureControl::edit);
    connect(fit_, &QToolButton::clicked, this, &TemperatureControl::fit);
    connect(reset_, &QToolButton::clicked, this, [this] { edit(1); });
    connect(&state, &SharedState::resultsChanged, this, &TemperatureControl::followSession);
    followSession();
}

void TemperatureControl::edit(double value) {
    stopFitting();
    setting_.edit({.value = value});
    display();
    edited_();
}

void TemperatureControl::fit() {
    if (std::exchange(isFitting_, true)) {
        return;
    }
    fitting_.supersede(
        [snapshot = state_.snapshot(), stop = stop_.get_token()]() -> std::optional<Temperature> {
            try {
                return fitTemperature(*snapshot, stop).temperature;
            } catch (const Cancelled&) {
                return std::nullopt;
            }
        });
    display();
}

void TemperatureControl::stopFitting() {
    std::exchange(stop_, {}).request_stop();
    fitting_.abandon();
    isFitting_ = false;
}

void TemperatureControl::followSession() {
    const SnapshotPtr before = std::exchange(seen_, state_.snapshot());
    if (!sameModel(*before, *seen_)) {
        stopFitting();
        setting_.discardEdit();
    }
    setting_.follow(seen_->temperature);
    display();
}

void TemperatureControl::display() {
    const QSignalBlocker quietSlider(slider_);
    const QSignalBlocker quietNumber(number_);
    const double value = temperature().value;
    // Setting either afresh would undo a step, or what is being typed.
    if (temperatureAt(slider_->value()) != value) {
        slider_->setValue(positionOf(value));
    }
    if (std::abs(number_->value() - value) > 0.0005) {
        number_->setValue(value);
    }
    const QString obstacle = shown(whyNoTemperatureFit(*seen_));
    fit_->setEnabled(obstacle.isEmpty());
    fit_->setToolTip(plainToolTip(obstacle.isEmpty() ? fitExplanation : obstacle));
    fit_->setText(isFitting_ ? "Fitting…" : "Fit");
}

} // namespace oodscope
