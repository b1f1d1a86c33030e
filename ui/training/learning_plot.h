#pragma once

#include "pipeline/training.h"
#include "ui/plots/legend_layout.h"
#include "ui/plots/plot.h"

namespace oodscope {

/// The loss or the accuracy by epoch, in training and validation, for the model and its baseline.
class LearningPlot : public Plot {
public:
    LearningPlot(SharedState& state, double LossAndAccuracy::* figure);

    void showStatus(const TrainingStatus& status, const QString& caption);
    std::vector<LegendEntry> legendEntries() const;

protected:
    void rebuild() override;
    void drawData(QPainter& painter) override;
    void drawMarks(QPainter& /*painter*/) override {}
    void follow(const Gesture& /*gesture*/) override {}
    void step(QPoint /*direction*/, Qt::KeyboardModifiers /*modifiers*/) override {}
    QString describeAt(QPointF position) const override;
    QString savedCaption() const override { return caption_; }
    std::vector<LegendEntry> savedLegend() const override { return legendEntries(); }

private:
    struct Curve {
        QString name;
        bool isValidation = false;
        bool isLinear = false;
        QPolygonF points;
    };

    bool showsAccuracy() const { return figure_ == &LossAndAccuracy::accuracy; }
    QPen penOf(const Curve& curve) const;

    double LossAndAccuracy::* figure_;
    std::vector<Curve> curves_;
    int epochs_ = 1;
    QString caption_;
};

} // namespace oodscope
