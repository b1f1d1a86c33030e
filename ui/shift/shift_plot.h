#pragma once

#include "core/shift_findings.h"
#include "ui/plots/plot.h"

namespace oodscope {

enum class ShiftMeasure : std::uint8_t { Accuracy, Ece, Rejected, Separation };

/// One measure against severity: a faint line for each kind, under that of the chosen kind or of their mean.
class ShiftPlot : public Plot {
public:
    /// With no kind, the mean is meant.
    using Chosen = std::optional<CorruptionKind>;

    ShiftPlot(SharedState& state, ShiftMeasure measure, std::function<void(Chosen)> choose);

    void showFindings(std::shared_ptr<const ShiftFindings> findings, Chosen chosen);
    std::optional<double> valueOf(const ShiftFigures& figures) const;

protected:
    void rebuild() override;
    void drawData(QPainter& painter) override;
    void drawMarks(QPainter& /*painter*/) override {}
    void follow(const Gesture& gesture) override;
    void step(QPoint direction, Qt::KeyboardModifiers modifiers) override;
    QString describeAt(QPointF position) const override;
    Qt::CursorShape cursorAt(QPointF /*position*/) const override { return Qt::PointingHandCursor; }
    QString savedCaption() const override;
    std::vector<LegendEntry> savedLegend() const override;

private:
    using Reader = std::function<std::optional<double>(const ShiftFigures&)>;

    const ShiftFindings::BySeverity& rowOf(Chosen kind) const;
    /// The mean, and each kind.
    std::vector<Chosen> lines() const;
    QPolygonF lineOf(Chosen kind, const Reader& read) const;
    std::pair<Chosen, std::size_t> nearest(QPointF position) const;
    QString textOf(double value) const;
    void drawOutliers(QPainter& painter) const;

    ShiftMeasure measure_;
    std::function<void(Chosen)> choose_;
    std::shared_ptr<const ShiftFindings> findings_;
    Chosen chosen_;
};

/// What a plot of this measure has besides the chosen line.
std::vector<LegendEntry> shiftLegend(ShiftMeasure measure);
QString shiftTitle(ShiftMeasure measure, bool ofBoxes);

} // namespace oodscope
