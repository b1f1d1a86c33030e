#pragma once

#include "ui/common/latest_job.h"
#include "ui/training/request_editor.h"
#include "ui/training/training_run.h"

#include <QTimer>

class QPushButton;

namespace oodscope {

class NetworkCard;
class ProgressPanel;
class SharedState;

/// Which images a trained model is opened on.
enum class OpenOn : std::uint8_t { ItsOwnImages, PresentSets };

/// Sets up a training, runs it and shows its curves. The training goes on while the window is closed.
class TrainingWindow : public QWidget {
public:
    using Opener = std::function<void(const TrainingRun::State&, OpenOn)>;

    TrainingWindow(SharedState& state, const Opener& open, QWidget* parent);
    ~TrainingWindow() override { forecastStop_.request_stop(); }

    /// Fills in the settings of a stopped training.
    void takeUp(const std::filesystem::path& resumeFile);

protected:
    bool focusNextPrevChild(bool forwards) override;
    void showEvent(QShowEvent* event) override;

private:
    struct Answer {
        std::optional<TrainingForecast> forecast;
        std::optional<TrainingStatus> stopped;
        std::optional<TrainingRequest> request;
        QString problem;
    };

    QLayout* makeButtons(const Opener& open);
    void followRequest();
    void forecast();
    void start(Stopped stopped);
    void followEnd();
    void showButtons();

    SharedState& state_;
    RequestDraft draft_;
    TrainingRun run_;
    bool showsRun_ = false; ///< In place of a forecast, until the next edit.
    bool isForecastDue_ = false;
    NetworkCard* model_;
    QWidget* form_ = nullptr;
    ProgressPanel* panel_;
    QPushButton* start_ = nullptr;
    QPushButton* restart_ = nullptr;
    QPushButton* stop_ = nullptr;
    QPushButton* takeUp_ = nullptr;
    QPushButton* openOwn_ = nullptr;
    QPushButton* openPresent_ = nullptr;
    QTimer pause_; ///< Lets a run of edits end before steps are timed.
    std::stop_source forecastStop_;
    LatestJob<Answer> asking_;
};

} // namespace oodscope
