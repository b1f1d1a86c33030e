#include "ui/compare/two_line_header.h"

#include <QStyleOptionHeader>

namespace oodscope {

TwoLineHeader::TwoLineHeader(QWidget* parent) : QHeaderView(Qt::Horizontal, parent) {
    setTextElideMode(Qt::ElideNone);
}

QStringList TwoLineHeader::linesOf(int section) const {
    constexpr int padding = 8;
    const QFontMetrics metrics = fontMetrics();
    const int room = sectionSize(section) - padding;
    const QString title = model()->headerData(section, Qt::Horizontal).toString();
    qsizetype split = metrics.horizontalAdvance(title) > room ? title.lastIndexOf(' ') : -1;
    while (split > 0 && metrics.horizontalAdvance(title.left(split)) > room) {
        split = title.lastIndexOf(' ', split - 1);
    }
    QStringList lines = split > 0 ? QStringList{title.left(split), title.mid(split + 1)} : QStringList{title};
    for (QString& line : lines) {
        line = metrics.elidedText(line, Qt::ElideRight, room);
    }
    return lines;
}

void TwoLineHeader::fitHeight() {
    qsizetype lines = 1;
    for (int section = 0; section < count(); ++section) {
        lines = std::max(lines, linesOf(section).size());
    }
    const int wanted = static_cast<int>(lines) * fontMetrics().height() + 13;
    if (minimumHeight() != wanted) {
        setFixedHeight(wanted);
        emit geometriesChanged();
    }
}

void TwoLineHeader::initStyleOptionForIndex(QStyleOptionHeader* option, int logicalIndex) const {
    QHeaderView::initStyleOptionForIndex(option, logicalIndex);
    option->text = linesOf(logicalIndex).join('\n');
}

} // namespace oodscope
