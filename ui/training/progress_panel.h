#pragma once

#include "ui/training/training_run.h"

#include <QWidget>

class QLabel;
class QProgressBar;

namespace oodscope {

class Card;
class Figure;
class LearningPlot;
class Legend;
class SharedState;

/// What a training will take, and then how it goes.
class ProgressPanel : public QWidget {
public:
    explicit ProgressPanel(SharedState& state);

    /// With no forecast, the message says what is missing, or what is wrong if `isProblem`.
    void showForecast(const std::optional<TrainingForecast>& forecast, const QString& message,
                      bool isProblem);
    /// After showForecast(), whose time is that of a whole training.
    void showResumable(const TrainingStatus& status, const std::filesystem::path& out);
    void showRun(const TrainingRun::State& run);

private:
    void showPlan(const std::optional<TrainingPlan>& plan, const std::vector<std::string>& laterNotes);
    void showStatus(const TrainingStatus& status, const QString& caption);

    QLabel* headline_;
    QLabel* plan_;
    QLabel* notes_;
    QLabel* problem_;
    Figure* forecast_;
    Figure* epoch_;
    Figure* loss_;
    Figure* accuracy_;
    Figure* left_;
    QProgressBar* bar_;
    Legend* legend_;
    std::array<LearningPlot*, 2> plots_;
    std::array<Card*, 2> cards_;
};

} // namespace oodscope
