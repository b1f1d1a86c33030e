#pragma once

#include "ui/calibration/study_plot.h"

namespace oodscope {

/// Accuracy against confidence for one set. Equal-count bins crowd near certainty, so their axis is in
/// log-odds.
class ReliabilityPlot : public StudyPlot {
public:
    explicit ReliabilityPlot(SharedState& state);

    std::vector<LegendEntry> legendEntries() const;

protected:
    void rebuild() override;
    void drawData(QPainter& painter) override;
    void drawMarks(QPainter& painter) override;
    void follow(const Gesture& gesture) override;
    void step(QPoint direction, Qt::KeyboardModifiers modifiers) override;
    QString describeAt(QPointF position) const override;
    QString savedCaption() const override;
    bool hasSameParts(const StudyRequest& one, const StudyRequest& other) const override {
        return one == other;
    }

private:
    enum class Counts : std::uint8_t { Hidden, Level, Upright };

    const std::vector<ReliabilityBin>& bins() const { return study()->latest().figures.bins; }
    bool isInLogOdds() const { return study()->request.binning == Binning::EqualCount; }
    double placeOf(double confidence) const;
    Interval spanOf(const ReliabilityBin& bin) const { return {placeOf(bin.low), placeOf(bin.high)}; }
    void layOutEqualWidth();
    void layOutEqualCount();
    void drawBin(QPainter& painter, const ReliabilityBin& bin, const Estimate& accuracy) const;
    void drawCount(QPainter& painter, const ReliabilityBin& bin) const;
    void drawBefore(QPainter& painter) const;
    int binAt(QPointF position) const;
    void pickBin(int bin);

    Counts counts_ = Counts::Hidden;
};

} // namespace oodscope
