#pragma once

#include "ui/lab/lab_state.h"
#include "ui/plots/plot.h"

namespace oodscope {

/// One quantity of each model, over the whole range of the traced slider.
class TracePlot : public Plot {
public:
    explicit TracePlot(LabState& lab);

protected:
    void rebuild() override;
    void drawMarks(QPainter& painter) override;
    void follow(const Gesture& gesture) override;
    void step(QPoint direction, Qt::KeyboardModifiers modifiers) override;
    QString savedCaption() const override;

private:
    /// Null unless there is one along the traced slider.
    const LabRunner::Trace* trace() const;
    std::optional<double> valueOf(const LabReading& reading) const;
    QCPAxis* axisOf(std::size_t model) const;
    QPointF pointOf(std::size_t model, double position, double value) const;
    void scaleAxis(QCPAxis* axis, const LabRunner::Trace& traced);
    void drawLine(QPainter& painter, const LabRunner::Trace& traced, std::size_t model) const;
    void drawClasses(QPainter& painter, const LabRunner::Trace& traced, std::size_t model) const;
    void moveTo(double position);

    LabState& lab_;
    std::tuple<LabPlot, Knob, CorruptionKind> drawn_;
};

} // namespace oodscope
