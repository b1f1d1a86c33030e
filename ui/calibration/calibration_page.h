#pragma once

#include "ui/calibration/session_setting.h"
#include "ui/calibration/study_runner.h"
#include "ui/state/shared_state.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace oodscope {

class Card;
class ConfusionPlot;
class Legend;
class ReliabilityPlot;
class SetChooser;
class TemperatureControl;
class TextTable;

/// Whether the confidence of one labelled set can be believed, and what a temperature does to it.
class CalibrationPage : public QWidget {
public:
    explicit CalibrationPage(SharedState& state);

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }
    void hideEvent(QHideEvent* /*event*/) override { runner_.abandon(); }

private:
    QWidget* makeReliabilityView();
    void buildDiagram();
    void buildSummary();
    void refresh();
    void ask();
    void showStudy(const StudyPtr& study);

    SharedState& state_;
    SnapshotPtr seen_;
    std::optional<SetId> chosen_;
    std::optional<SetId> shown_;
    Card* diagram_;
    QWidget* controls_;
    SetChooser* set_;
    QComboBox* binning_;
    QAbstractSlider* binSlider_;
    QLabel* binCount_;
    Legend* legend_;
    ReliabilityPlot* reliability_;
    ConfusionPlot* confusion_;
    QWidget* summary_;
    TemperatureControl* temperature_;
    TextTable* figures_;
    QLabel* notes_;
    QLabel* partial_;
    SessionSetting<int> bins_;
    StudyRunner runner_;
};

} // namespace oodscope
