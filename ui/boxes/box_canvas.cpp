#include "ui/boxes/box_canvas.h"

#include "ui/boxes/box_wording.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/theme/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace oodscope {
namespace {

constexpr int photoSide = 1400;

QRectF extentOf(const BoxImage& image) {
    QRectF extent(0, 0, std::max(image.size.width, 1), std::max(image.size.height, 1));
    for (std::size_t index = 0; image.size.area() == 0 && index < image.found.size() + image.truth.size();
         ++index) {
        extent |= rectOf(index < image.found.size() ? image.found[index].box
                                                    : image.truth[index - image.found.size()].box);
    }
    return extent;
}

} // namespace

QImage photoOf(ThumbnailCache& photos, const BoxStudy& study, const BoxImage& image) {
    return image.image && image.size.area() > 0
               ? photos.find(*study.tables->snapshot->find(image.image->set), image.image->index)
               : QImage();
}

BoxCanvas::BoxCanvas(BoxState& state, const QString& objectName) : state_(state), photos_(photoSide) {
    introduce(
        this, objectName, "The image with its boxes",
        "Click a box to look at it. Up and Down go from box to box, Left and Right from image to image.");
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setMinimumSize(120, 120);
    connect(&photos_, &ThumbnailCache::ready, this, qOverload<>(&QWidget::update));
    connect(&state, &BoxState::selectionChanged, this, qOverload<>(&QWidget::update));
    connect(&state, &BoxState::filterChanged, this, qOverload<>(&QWidget::update));
}

QTransform BoxCanvas::placement() const {
    const QRectF extent = extentOf(*state_.image());
    const double scale = std::min(width() / extent.width(), height() / extent.height());
    return QTransform::fromTranslate(width() / 2.0, height() / 2.0)
        .scale(scale, scale)
        .translate(-extent.center().x(), -extent.center().y());
}

void BoxCanvas::paintEvent(QPaintEvent* /*event*/) {
    const BoxImage* image = state_.image();
    if (image == nullptr) {
        return;
    }
    const ShownBoxes& study = *state_.study();
    const QTransform place = placement();
    const QRectF frame = place.mapRect(extentOf(*image));
    QPainter painter(this);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.setFont(captionFont());
    painter.fillRect(frame, QColor(0x3a3f4a));
    painter.drawImage(frame, photoOf(photos_, study, *image));
    painter.setClipRect(frame);
    const auto draw = [&](const Box& box, BoxOutcome outcome, double lineWidth) {
        const QRectF inside = place.mapRect(rectOf(box)) & frame.adjusted(1, 1, -1, -1);
        painter.setPen(QPen(QColor(0, 0, 0, 110), lineWidth + 1.5));
        painter.drawRect(inside);
        painter.setPen(outcomePen(outcome, lineWidth));
        painter.drawRect(inside);
    };
    for (const TrueBox& object : image->truth) {
        if (object.isCrowd) {
            draw(object.box, BoxOutcome::InCrowd, 1);
        }
    }
    for (const BoxEntry& entry : state_.entriesOfImage()) {
        painter.setOpacity(state_.passes(entry) ? 1 : 0.25);
        draw(study.boxOf(entry), entry.outcome, 1.3);
    }
    painter.setOpacity(1);
    if (const BoxEntry* chosen = state_.entry()) {
        draw(study.boxOf(*chosen), chosen->outcome, 3);
    }
    drawTags(painter);
    if (hasFocus()) {
        painter.setPen(QPen(colours().accent, 2));
        painter.drawRect(frame);
    }
}

/// The chosen box has its tag, and a few listed ones theirs, where they hide neither a tag nor the box.
void BoxCanvas::drawTags(QPainter& painter) const {
    const ShownBoxes& study = *state_.study();
    const QTransform place = placement();
    const QRectF frame = place.mapRect(extentOf(*state_.image()));
    constexpr double areaForTag = 200 * 150;
    const auto mostTags = static_cast<std::size_t>(1 + frame.width() * frame.height() / areaForTag);
    std::vector<QRectF> taken;
    const auto tag = [&](const QString& text, const QColor& ground, QRectF box, bool isNeeded) {
        QRectF room(0, 0, painter.fontMetrics().horizontalAdvance(text) + 8,
                    painter.fontMetrics().height() + 1);
        room.moveTo(std::max(frame.left(), std::min(box.left(), frame.right() - room.width())),
                    std::max(frame.top(), box.top() - room.height()));
        if (isNeeded ||
            (taken.size() < mostTags && room.width() < 1.5 * box.width() &&
             std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(room); }))) {
            taken.push_back(room);
            painter.fillRect(room, ground);
            painter.setPen(Qt::black);
            painter.drawText(room, Qt::AlignCenter, text);
        }
    };
    const auto tagOf = [&](const BoxEntry& entry, bool isNeeded) {
        tag(classNameOf(study, entry) + ' ' + shortVerdict(entry), outcomePen(entry.outcome, 1).color(),
            place.mapRect(rectOf(study.boxOf(entry))), isNeeded);
    };
    if (const BoxEntry* chosen = state_.entry()) {
        tagOf(*chosen, true);
    }
    for (const BoxEntry& entry : state_.entriesOfImage()) {
        if (state_.passes(entry)) {
            tagOf(entry, false);
        }
    }
}

const BoxEntry* BoxCanvas::entryAt(QPointF position) const {
    const BoxEntry* best = nullptr;
    for (const BoxEntry& entry : state_.entriesOfImage()) {
        const Box& box = state_.study()->boxOf(entry);
        if (placement().mapRect(rectOf(box)).adjusted(-2, -2, 2, 2).contains(position) &&
            (best == nullptr || box.area() < state_.study()->boxOf(*best).area())) {
            best = &entry;
        }
    }
    return best;
}

void BoxCanvas::mousePressEvent(QMouseEvent* event) {
    if (const BoxEntry* entry = entryAt(event->position())) {
        state_.select(*entry);
    }
}

void BoxCanvas::keyPressEvent(QKeyEvent* event) {
    const std::span<const BoxEntry> entries = state_.entriesOfImage();
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
        state_.stepImage(event->key() == Qt::Key_Right ? 1 : -1);
    } else if ((event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) && !entries.empty()) {
        const auto next = state_.entry() - entries.data() + (event->key() == Qt::Key_Down ? 1 : -1);
        state_.select(entries[(next + std::ssize(entries)) % std::ssize(entries)]);
    } else {
        QWidget::keyPressEvent(event);
    }
}

bool BoxCanvas::event(QEvent* event) {
    const auto* help = event->type() == QEvent::ToolTip ? static_cast<QHelpEvent*>(event) : nullptr;
    if (const BoxEntry* entry = help != nullptr ? entryAt(help->pos()) : nullptr) {
        QToolTip::showText(help->globalPos(),
                           plainToolTip(classNameOf(*state_.study(), *entry) + ' ' + shortVerdict(*entry) +
                                        '\n' + outcomeExplanation(entry->outcome)),
                           this);
        return true;
    }
    return QWidget::event(event);
}

} // namespace oodscope
