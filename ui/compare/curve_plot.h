#pragma once

#include "ui/compare/compare_state.h"
#include "ui/plots/plot.h"

namespace oodscope {

/// The drawn scores' curves against the chosen outlier set. The second model's are dashed.
class CurvePlot : public Plot {
public:
    /// Precision and recall in finding `positives`; with none, the ROC curve.
    CurvePlot(CompareState& compare, std::optional<Positives> positives);

    void showPositives(Positives positives);

    struct Curve {
        std::size_t score = 0;
        QString title;
        QPen pen;
        QPolygonF points;
    };
    const std::vector<Curve>& curves() const { return curves_; }

protected:
    void rebuild() override;
    void drawData(QPainter& painter) override;
    void drawMarks(QPainter& painter) override;
    void follow(const Gesture& gesture) override;
    void step(QPoint direction, Qt::KeyboardModifiers modifiers) override;
    QString describeAt(QPointF position) const override;
    Qt::CursorShape cursorAt(QPointF position) const override;
    QString savedCaption() const override;

private:
    QPolygonF pointsOf(const Comparison& comparison) const;
    /// Null unless one is within reach of a click.
    const Curve* curveAt(QPointF position) const;

    CompareState& compare_;
    std::optional<Positives> positives_;
    std::vector<Curve> curves_;
    QLineF chance_;
};

} // namespace oodscope
