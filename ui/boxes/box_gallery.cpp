#include "ui/boxes/box_canvas.h"
#include "ui/boxes/box_parts.h"
#include "ui/boxes/box_wording.h"
#include "ui/common/card.h"
#include "ui/common/long_table.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/theme/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace oodscope {
namespace {

/// One row, with a column for each listed box.
class ListedBoxes : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void list(const BoxState& state) {
        beginResetModel();
        study_ = state.study();
        listed_.clear();
        if (study_) {
            std::ranges::copy_if(study_->order, std::back_inserter(listed_),
                                 [&](std::uint32_t index) { return state.passes(study_->entries[index]); });
        }
        endResetModel();
    }

    const ShownBoxes& study() const { return *study_; }
    const BoxEntry& entryAt(const QModelIndex& index) const {
        return study_->entries[listed_[index.column()]];
    }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : 1; }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(listed_.size());
    }
    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
            return {};
        }
        const BoxEntry& entry = entryAt(index);
        const QString text = classNameOf(*study_, entry) + ' ' + shortVerdict(entry) + ", in " +
                             shown(study_->pathOf(study_->table->images[entry.image]));
        return role == Qt::ToolTipRole ? plainToolTip(text) : text;
    }

private:
    std::shared_ptr<const ShownBoxes> study_;
    std::vector<std::uint32_t> listed_;
};

class CropPainter : public QStyledItemDelegate {
public:
    CropPainter(const BoxState& state, const ListedBoxes& boxes, QAbstractItemView* view)
        : QStyledItemDelegate(view), state_(state), boxes_(boxes), photos_(photoSide) {
        connect(&photos_, &ThumbnailCache::ready, view->viewport(), qOverload<>(&QWidget::update));
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const BoxEntry& entry = boxes_.entryAt(index);
        const BoxImage& image = boxes_.study().table->images[entry.image];
        const QFontMetrics metrics(captionFont());
        const QRectF tile = QRectF(option.rect).adjusted(3, 3, -3, -2 * metrics.height() - 2);
        // The box with a margin, whatever its shape.
        const QRectF box = rectOf(boxes_.study().boxOf(entry));
        const double scale =
            std::min(tile.width() / std::max(box.width(), 1.0), tile.height() / std::max(box.height(), 1.0)) /
            1.2;
        const QTransform place = QTransform::fromTranslate(tile.center().x(), tile.center().y())
                                     .scale(scale, scale)
                                     .translate(-box.center().x(), -box.center().y());

        painter->save();
        painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        painter->fillRect(option.rect, &entry == state_.entry() ? colours().accentGround : colours().surface);
        painter->setFont(captionFont());
        painter->setPen(colours().text);
        painter->drawText(
            QRectF(tile.bottomLeft(), QSizeF(tile.width(), 2 * metrics.height())), Qt::AlignCenter,
            metrics.elidedText(classNameOf(boxes_.study(), entry), Qt::ElideRight, qRound(tile.width())) +
                '\n' + shortVerdict(entry));
        painter->setClipRect(tile, Qt::IntersectClip);
        painter->fillRect(tile, QColor(0x3a3f4a));
        painter->drawImage(place.mapRect(QRectF(0, 0, image.size.width, image.size.height)),
                           photoOf(photos_, boxes_.study(), image));
        painter->setPen(outcomePen(entry.outcome, 1.6));
        painter->drawRect(place.mapRect(box));
        painter->restore();
    }

private:
    static constexpr int photoSide = 640;

    const BoxState& state_;
    const ListedBoxes& boxes_;
    mutable ThumbnailCache photos_;
};

void addOutcomeButtons(Card* card, BoxState& state) {
    using enum BoxOutcome;
    for (const std::optional<BoxOutcome> outcome :
         std::initializer_list<std::optional<BoxOutcome>>{std::nullopt, Matched, False, Missed}) {
        QToolButton* button = makeButton(
            Look::Quiet, "All", outcome ? outcomeExplanation(*outcome) : "Every kept box and missed object.");
        button->setObjectName("list-" + (outcome ? shown(nameOf(*outcome)) : "all"));
        button->setCheckable(true);
        button->setAutoExclusive(true);
        card->titleRow()->addWidget(button);
        QObject::connect(button, &QToolButton::clicked, &state, [&state, outcome] {
            BoxFilter filter = state.filter();
            filter.outcome = outcome;
            state.setFilter(filter);
        });
        const auto follow = [button, outcome, &state] {
            if (state.filter().outcome == outcome) {
                button->setChecked(true);
            }
            if (outcome && state.study()) {
                const BoxCounts& counts = state.study()->figures.counts;
                button->setText(outcomeText(*outcome) + ' ' +
                                countText(outcome == Matched ? counts.matched
                                          : outcome == False ? counts.mistaken
                                                             : counts.missed));
                button->setVisible(state.study()->table->isLabelled());
            }
        };
        QObject::connect(&state, &BoxState::studied, button, follow);
        QObject::connect(&state, &BoxState::filterChanged, button, follow);
    }
}

QString pickText(const BoxState& state) {
    const auto& [outcome, classIndex, bin] = state.filter();
    if (!state.study() || !(classIndex || bin)) {
        return {};
    }
    const double bins = state.settings().bins;
    return (bin ? "Confidence " + fixedText(*bin / bins, 2) + " to " + fixedText((*bin + 1) / bins, 2)
                : withoutMnemonics(shown(state.study()->inputs().classNames[*classIndex]).left(40))) +
           "  ×";
}

} // namespace

QWidget* makeBoxGallery(BoxState& state, std::function<void()> open) {
    auto* card = new Card("boxGalleryCard", {});
    auto* view = new LongTable;
    auto* boxes = new ListedBoxes(view);
    QToolButton* pick = makeButton(Look::Chip, {}, "List the boxes of every class and confidence again.");
    QLabel* count = makeLabel(Look::Muted);
    pick->setObjectName("boxPick");
    count->setObjectName("boxesListed");
    card->setAccessibleName("Listed boxes");
    addOutcomeButtons(card, state);
    card->titleRow()->addWidget(pick);
    card->titleRow()->addStretch();
    card->titleRow()->addWidget(count);

    const int line = card->fontMetrics().height();
    introduce(view, "boxGallery", "Listed boxes",
              "The most confident first. Enter or a double click shows one in its image.");
    view->setModel(boxes);
    view->setItemDelegate(new CropPainter(state, *boxes, view));
    view->setSelectionBehavior(QAbstractItemView::SelectItems);
    view->setHorizontalScrollMode(QAbstractItemView::ScrollPerItem);
    view->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view->horizontalHeader()->hide();
    view->horizontalHeader()->setStretchLastSection(false);
    view->horizontalHeader()->setDefaultSectionSize(9 * line / 2);
    view->verticalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    card->setContent(view);
    card->setFixedHeight(9 * line + 8);

    const auto list = [=, &state] {
        const int scrolled = view->horizontalScrollBar()->value();
        boxes->list(state);
        view->horizontalScrollBar()->setValue(scrolled);
        const auto listed = static_cast<std::size_t>(boxes->columnCount({}));
        pick->setText(pickText(state));
        pick->setVisible(!pick->text().isEmpty());
        count->setText(countText(listed) + " listed");
        card->setHint(listed > 0 ? "" : "No box is listed. Lower the score, or list all.");
    };
    QObject::connect(&state, &BoxState::studied, card, list);
    QObject::connect(&state, &BoxState::filterChanged, card, [list, view] {
        view->horizontalScrollBar()->setValue(0);
        list();
    });
    QObject::connect(&state, &BoxState::selectionChanged, view->viewport(), qOverload<>(&QWidget::update));
    QObject::connect(pick, &QToolButton::clicked, &state,
                     [&state] { state.setFilter({.outcome = state.filter().outcome}); });
    const auto choose = [boxes, &state](const QModelIndex& index) {
        if (index.isValid()) {
            state.select(boxes->entryAt(index));
        }
    };
    QObject::connect(view->selectionModel(), &QItemSelectionModel::currentChanged, &state, choose);
    QObject::connect(view, &QTableView::clicked, &state, choose);
    QObject::connect(view, &QTableView::activated, &state, std::move(open));
    return card;
}

} // namespace oodscope
