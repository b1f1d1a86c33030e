#pragma once

#include "core/share.h"
#include "ui/plots/plot.h"

#include <span>

namespace oodscope {

/// How often answers are right, against their confidence: a classifier's images or a detector's boxes.
class ReliabilityDiagram : public Plot {
public:
    std::vector<LegendEntry> legendEntries() const;

protected:
    /// It refers to what the derived plot holds.
    struct Content {
        std::span<const ReliabilityBin> bins; ///< Empty with nothing to show.
        std::span<const std::optional<Estimate>> rates;
        std::span<const ReliabilityBin> before; ///< When `bins` are calibrated.
        QColor colour;
        /// Equal-count bins crowd near certainty.
        bool isInLogOdds = false;
        const char* rateName = "";
        const char* heading = "";
        QString (*count)(std::size_t) = nullptr;
    };

    ReliabilityDiagram(SharedState& state, const QString& objectName, const QString& name,
                       const QString& instructions);

    virtual Content content() const = 0;
    virtual std::optional<int> pickedBin() const = 0;
    virtual void pickBin(int bin) = 0;

    std::span<const ReliabilityBin> bins() const { return content().bins; }
    bool isInLogOdds() const { return content().isInLogOdds; }
    static QString rangeText(const ReliabilityBin& bin);

    void rebuild() override;
    void drawData(QPainter& painter) override;
    void drawMarks(QPainter& painter) override;
    void follow(const Gesture& gesture) override;
    void step(QPoint direction, Qt::KeyboardModifiers modifiers) override;
    QString describeAt(QPointF position) const override;
    Qt::CursorShape cursorAt(QPointF /*position*/) const override { return Qt::PointingHandCursor; }

private:
    enum class Counts : std::uint8_t { Hidden, Level, Upright };

    double placeOf(double confidence) const;
    Interval spanOf(const ReliabilityBin& bin) const { return {placeOf(bin.low), placeOf(bin.high)}; }
    void layOutEqualWidth();
    void layOutEqualCount();
    void drawBin(QPainter& painter, const ReliabilityBin& bin, const Estimate& accuracy) const;
    void drawCount(QPainter& painter, const ReliabilityBin& bin) const;
    void drawBefore(QPainter& painter) const;
    int binAt(QPointF position) const;

    Counts counts_ = Counts::Hidden;
};

} // namespace oodscope
