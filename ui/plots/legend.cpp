#include "ui/plots/legend.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/readings.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace oodscope {
namespace {

constexpr int legendIndent = 15;

} // namespace

Legend::Legend(const SharedState& state) : state_(state) {
    setAccessibleName("Legend");
    connect(&state, &SharedState::resultsChanged, this, &Legend::arrange);
    connect(&state, &SharedState::filterChanged, this, &Legend::arrange);
}

void Legend::arrange() {
    const QFontMetrics metrics(captionFont());
    const int line = metrics.height() + 2;
    entries_.clear();
    QPoint next;
    for (const SetView* set : plottedSets(*state_.snapshot(), state_.filter())) {
        const QString name = metrics.elidedText(shown(set->name), Qt::ElideMiddle, 10 * line);
        const QSize size(legendIndent + metrics.horizontalAdvance(name) + 1, line);
        if (next.x() > 0 && next.x() + size.width() > width()) {
            next = {0, next.y() + line};
        }
        entries_.push_back({set->id, name, QRect(next, size)});
        next.rx() += size.width() + 10;
    }
    setFixedHeight(std::min(next.y() + line, 3 * line));
    update();
}

void Legend::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void Legend::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setFont(captionFont());
    painter.setPen(colours().muted);
    for (const Entry& entry : entries_) {
        painter.drawPixmap(entry.place.left(), entry.place.center().y() - 5,
                           swatch(state_.colourOf(entry.set), devicePixelRatio()));
        painter.drawText(entry.place.adjusted(legendIndent, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine,
                         entry.name);
    }
}

} // namespace oodscope
