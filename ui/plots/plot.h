#pragma once

#include "ui/plots/plot_file.h"
#include "ui/state/shared_state.h"

#include <qcustomplot.h>

class QToolButton;

namespace oodscope {

/// A themed plot of the shared state. Its data is rebuilt only while it is visible, and its marks lie on a
/// layer of their own, so that moving the threshold redraws nothing else. A button in its top right
/// margin and its context menu save it.
class Plot : public QCustomPlot {
public:
    QSize minimumSizeHint() const override { return {180, 130}; }
    /// With its accessible name as the title. A failure becomes a warning.
    void save(const std::filesystem::path& file, PlotFormat format);

protected:
    /// A press of the left button, and where the pointer has gone since.
    struct Gesture {
        QPointF start;
        QPointF end;
        bool isDrag = false;
        bool finished = false;
    };

    Plot(SharedState& state, const QString& objectName, const QString& name, const QString& instructions);

    virtual void rebuild() = 0;
    virtual void drawData(QPainter& /*painter*/) {}
    virtual void drawMarks(QPainter& painter) = 0;
    virtual void follow(const Gesture& gesture) = 0;
    /// An arrow key: x grows to the right and y upwards.
    virtual void step(QPoint direction, Qt::KeyboardModifiers modifiers) = 0;
    /// The tooltip's first lines.
    virtual QString describeAt(QPointF /*position*/) const { return {}; }
    virtual Qt::CursorShape cursorAt(QPointF /*position*/) const { return Qt::CrossCursor; }
    /// What a saved file says under its title: by default, the model and the score.
    virtual QString savedCaption() const;
    /// By default, that of the Legend in the same Card.
    virtual std::vector<LegendEntry> savedLegend() const;
    /// While this holds, rebuild() is drawn at once, so a raster cannot wait for a job.
    bool isBeingSaved() const { return isBeingSaved_; }
    /// For rasters.
    qreal pixelRatio() const { return isBeingSaved_ ? savedPixelRatio : devicePixelRatio(); }
    QString modelName() const;

    SharedState& state() const { return state_; }
    const Snapshot& snapshot() const { return *state_.snapshot(); }
    void invalidate();
    void redrawMarks();

    QRectF area() const { return axisRect()->rect(); }
    QPointF pixelOf(double x, double y) const { return {xAxis->coordToPixel(x), yAxis->coordToPixel(y)}; }
    /// The part of area() that two intervals span.
    QRectF boxOf(Interval x, Interval y) const;
    /// How a part of the plot that filters the images is marked.
    static void drawPick(QPainter& painter, const QRectF& box);
    /// Text on a ground of its own, with its top left at `corner` unless that would leave the plot.
    /// Gives the room that it took.
    QRectF drawTag(QPainter& painter, QPointF corner, const QString& text, const QColor& ink,
                   const QColor& ground) const;
    static void usePercentTicks(QCPAxis* axis);

    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override { mousePressEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void addSaveActions();
    void applyTheme();
    void drawOverlay(QPainter& painter);

    SharedState& state_;
    std::optional<Gesture> gesture_;
    QToolButton* saveButton_ = nullptr;
    bool focusedByKeyboard_ = false;
    bool isBeingSaved_ = false;
};

/// The values of an axis between two pixels, in either order.
Interval intervalBetween(const QCPAxis& axis, double onePixel, double otherPixel);

} // namespace oodscope
