#include "ui/audit/finding_tile.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace oodscope {
namespace {

constexpr int padding = 9;

QFont countFont(QFont font) {
    font.setPointSizeF(1.35 * font.pointSizeF());
    font.setWeight(QFont::DemiBold);
    return font;
}

} // namespace

FindingTile::FindingTile(const QString& objectName, const QString& title, const QString& explanation) {
    introduce(this, objectName, title, explanation);
    setText(title);
    setCheckable(true);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
}

void FindingTile::display(std::optional<std::size_t> count, const QString& aside) {
    count_ = count;
    aside_ = aside;
    setAccessibleName(
        QStringList{text() + ':', count ? countText(*count) : QString(), aside}.join(' ').simplified());
    update();
}

QSize FindingTile::sizeHint() const {
    return {6 * fontMetrics().height(),
            QFontMetrics(captionFont()).height() + QFontMetrics(countFont(font())).height() + 6};
}

void FindingTile::paintEvent(QPaintEvent* /*event*/) {
    const Colours& scheme = colours();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(isChecked() || hasFocus() ? scheme.accent : scheme.border, hasFocus() ? 2 : 1));
    painter.setBrush(isChecked() ? scheme.accentGround : underMouse() ? scheme.hover : scheme.surface);
    painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 6, 6);

    const QFontMetrics small(captionFont());
    const QFontMetrics large(countFont(font()));
    const int top = (height() - small.height() - large.height()) / 2 + 1;
    const int baseline = top + small.height() + large.ascent() - 1;
    const QString count = count_ ? countText(*count_) : "–";
    const int afterCount = padding + large.horizontalAdvance(count) + 7;
    painter.setFont(captionFont());
    painter.setPen(scheme.muted);
    painter.drawText(padding, top + small.ascent(),
                     small.elidedText(text(), Qt::ElideRight, width() - 2 * padding));
    painter.drawText(afterCount, baseline,
                     small.elidedText(aside_, Qt::ElideRight, width() - afterCount - 3));
    painter.setFont(countFont(font()));
    painter.setPen(count_.value_or(0) > 0 ? scheme.text : scheme.muted);
    painter.drawText(padding, baseline, count);
}

} // namespace oodscope
