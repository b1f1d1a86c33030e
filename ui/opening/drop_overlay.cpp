#include "ui/opening/drop_overlay.h"

#include "pipeline/paths.h"
#include "ui/common/wording.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace oodscope {
namespace {

constexpr int zoneGap = 16;

QString fateOf(const std::filesystem::path& path, std::optional<Role> implied) {
    switch (kindOf(path)) {
    case PathKind::Model:
        return "the model";
    case PathKind::ClassList:
        return "class names";
    case PathKind::ThresholdFile:
        return "the threshold to apply";
    case PathKind::Workspace:
        return "the workspace to open";
    case PathKind::ImageFile:
        return roleName(implied.value_or(Role::Audit)).toLower();
    case PathKind::LabelFile:
        return "labels";
    case PathKind::ImageFolder:
        break;
    }
    if (const Dataset dataset = datasetIn(path); !implied && !dataset.parts.empty()) {
        return "a dataset: " + shown(describe(dataset));
    }
    return roleName(implied.value_or(proposedRole(path))).toLower();
}

void paintZone(QPainter& painter, const QRect& zone, const QString& title, const QString& text, bool active) {
    const Colours& scheme = colours();
    painter.setPen(
        QPen(active ? scheme.accent : scheme.muted, active ? 2 : 1, active ? Qt::SolidLine : Qt::DashLine));
    painter.setBrush(active ? scheme.accentGround : scheme.surface);
    painter.drawRoundedRect(zone, 12, 12);

    const QFont plain = painter.font();
    QFont large = plain;
    large.setPointSizeF(plain.pointSizeF() * 1.4);
    constexpr int wrapped = Qt::AlignHCenter | Qt::TextWordWrap;
    QRect room = zone.adjusted(zoneGap, 0, -zoneGap, 0);
    const int titleHeight = QFontMetrics(large).boundingRect(room, wrapped, title).height() + 10;
    const int textHeight =
        std::max(painter.boundingRect(room, wrapped, text).height(), 3 * painter.fontMetrics().lineSpacing());
    room.setTop(room.center().y() - (titleHeight + textHeight) / 2);

    painter.setFont(large);
    painter.setPen(active ? scheme.accent : scheme.text);
    painter.drawText(room, wrapped, title);
    painter.setFont(plain);
    painter.setPen(scheme.text);
    painter.drawText(room.adjusted(0, titleHeight, 0, 0), wrapped, text);
}

} // namespace

DropOverlay::DropOverlay(QWidget* parent) : QWidget(parent) {
    setObjectName("dropOverlay");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
}

void DropOverlay::offer(const Paths& paths) {
    constexpr std::size_t mostListed = 8;
    const std::optional<Role> implied = roleImpliedBy(paths);
    QStringList lines;
    for (std::size_t index = 0; index < std::min(paths.size(), mostListed); ++index) {
        lines << shownName(paths[index]) + "  →  " + fateOf(paths[index], implied);
    }
    if (paths.size() > mostListed) {
        lines << "and " + countText(paths.size() - mostListed) + " more";
    }
    hasImages_ = holdsImages(paths);
    if (hasImages_) {
        lines << QString()
              << "Or choose the role below. Was the model trained on these images? Then they are fit, never "
                 "id.";
    }
    plan_ = lines.join('\n');
    highlighted_.reset();
    setGeometry(parentWidget()->rect());
    raise();
    show();
}

void DropOverlay::highlight(QPoint position) {
    if (const auto role = roleAt(position); role != highlighted_) {
        highlighted_ = role;
        update();
    }
}

std::optional<Role> DropOverlay::roleAt(QPoint position) const {
    const auto found =
        std::ranges::find_if(allRoles, [&](Role role) { return zoneOf(role).contains(position); });
    return hasImages_ && found != allRoles.end() ? std::optional(*found) : std::nullopt;
}

QRect DropOverlay::mainZone() const {
    // The zones keep clear of the centre, where a careless drop lands.
    const int bottom = hasImages_ ? height() * 5 / 8 : height();
    return QRect(0, 0, width(), bottom).adjusted(zoneGap, zoneGap, -zoneGap, -zoneGap);
}

QRect DropOverlay::zoneOf(Role role) const {
    const int pitch = (width() - zoneGap) / static_cast<int>(allRoles.size());
    const int top = mainZone().bottom() + zoneGap;
    return {zoneGap + static_cast<int>(role) * pitch, top, pitch - zoneGap, height() - zoneGap - top};
}

void DropOverlay::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(rect(), colours().window);
    paintZone(painter, mainZone(), "Drop here to open", plan_, !highlighted_);
    if (hasImages_) {
        for (const Role role : allRoles) {
            paintZone(painter, zoneOf(role), roleName(role), roleExplanation(role), highlighted_ == role);
        }
    }
}

} // namespace oodscope
