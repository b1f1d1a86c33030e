#pragma once

#include "pipeline/plot_data.h"
#include "ui/plots/plot.h"

namespace oodscope {

/// How the active score is spread in each set, with the threshold as a line to drag.
class ScoreHistogram : public Plot {
public:
    static constexpr int bins = 48;

    explicit ScoreHistogram(SharedState& state);

protected:
    void rebuild() override;
    void drawMarks(QPainter& painter) override;
    void follow(const Gesture& gesture) override;
    void step(QPoint direction, Qt::KeyboardModifiers modifiers) override;
    QString describeAt(QPointF position) const override;
    Qt::CursorShape cursorAt(QPointF position) const override;

private:
    void addSet(const SetView& set);
    void drawThreshold(QPainter& painter, double threshold);
    double pixelOfScore(double score) const;
    bool grabsThreshold(QPointF position) const;
    double edgeOf(int bin) const;
    int binOf(double score) const;
    void pickBin(int bin);
    void pick(Interval scores);

    ScoreRange range_{0, 1};
    bool draggingThreshold_ = false;
    std::optional<Interval> brush_;
};

} // namespace oodscope
