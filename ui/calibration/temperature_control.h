#pragma once

#include "ui/calibration/session_setting.h"
#include "ui/common/latest_job.h"
#include "ui/state/shared_state.h"

#include <QWidget>

#include <stop_token>

class QDoubleSpinBox;
class QToolButton;

namespace oodscope {

/// Sets the session's temperature by hand, or fits it.
class TemperatureControl : public QWidget {
public:
    /// `edited` is called for each new value that the session does not have yet.
    TemperatureControl(SharedState& state, std::function<void()> edited);
    ~TemperatureControl() override { stop_.request_stop(); }

    Temperature temperature() const { return setting_.value(); }

private:
    void edit(double value);
    void fit();
    void stopFitting();
    void followSession();
    void display();

    SharedState& state_;
    std::function<void()> edited_;
    QAbstractSlider* slider_;
    QDoubleSpinBox* number_;
    QToolButton* fit_;
    QToolButton* reset_;
    SessionSetting<Temperature> setting_;
    LatestJob<std::optional<Temperature>> fitting_;
    std::stop_source stop_;
    bool isFitting_ = false;
    SnapshotPtr seen_;
};

} // namespace oodscope
