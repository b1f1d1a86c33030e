#pragma once

#include "ui/calibration/study_plot.h"

namespace oodscope {

/// Labels against predictions, for as many classes as can be read; with more, the most confused.
class ConfusionPlot : public StudyPlot<Plot> {
public:
    explicit ConfusionPlot(SharedState& state);

    /// The rows and the columns, in order.
    const std::vector<std::int32_t>& classes() const { return classes_; }
    /// Says which classes are left out; empty when none is.
    const QString& remark() const { return remark_; }

protected:
    void rebuild() override;
    void drawData(QPainter& painter) override;
    void drawMarks(QPainter& painter) override;
    void follow(const Gesture& gesture) override;
    void step(QPoint direction, Qt::KeyboardModifiers modifiers) override;
    QString describeAt(QPointF position) const override;
    std::vector<LegendEntry> savedLegend() const override;
    bool hasSameParts(const StudyRequest& one, const StudyRequest& other) const override {
        return one.set == other.set;
    }

private:
    void chooseClasses(QSize room);
    void labelAxis(QCPAxis* axis, int widestName);
    QString nameOfClass(std::int32_t index) const;
    /// The column and row of a pair of classes, if both are shown.
    std::optional<QPoint> cellOf(ClassPair pair) const;
    ClassPair pairAt(QPoint cell) const;
    QPoint cellAt(QPointF position) const;
    QRectF boxOfCell(QPoint cell) const;
    std::optional<QPoint> pickedCell() const;
    QString titleOf(ClassPair pair) const;
    void pickCell(QPoint cell);

    std::vector<std::int32_t> classes_;
    ConfusionMatrix matrix_; ///< Among `classes_`.
    QString remark_;
};

} // namespace oodscope
