#pragma once

#include <QColor>
#include <QRect>
#include <QString>

#include <vector>

class QPainter;

namespace oodscope {

struct LegendEntry {
    QString name;
    QColor colour;
    Qt::PenStyle line = Qt::NoPen; ///< With a style, a short line stands in for the dot.
};

/// Entries flowed into lines, for the screen or for a file.
class LegendLayout {
public:
    LegendLayout() = default;
    /// A name is cut short at `widestName` pixels.
    LegendLayout(std::vector<LegendEntry> entries, int width, int widestName);

    static int lineHeight();
    int height() const { return places_.empty() ? 0 : places_.back().bottom() + 1; }
    void draw(QPainter& painter) const;

private:
    std::vector<LegendEntry> entries_;
    std::vector<QRect> places_;
};

} // namespace oodscope
