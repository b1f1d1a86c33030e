#include "ui/threshold/rate_table.h"

#include "ui/common/streaming_model.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/shared_state.h"
#include "ui/theme/theme.h"
#include "ui/threshold/rate_text.h"

#include <QApplication>
#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <cmath>

namespace oodscope {

class RateTable::Model : public StreamingModel {
public:
    Model(Heading first, Heading last, QObject* parent)
        : StreamingModel(parent),
          headings_{{std::move(first),
                     {"Images", "How many are scored."},
                     {"Flagged", "How many score below the threshold."},
                     {"By chance", "How many would be flagged if they were like the ID images as a whole."},
                     {"Rejected", "The share that is flagged, with its 95 % interval."},
                     std::move(last)}} {}

    void replace(std::vector<Row> rows) {
        swapRows(static_cast<int>(rows.size()), [&] { rows_ = std::move(rows); });
        highest_ = 0;
        for (const Row& row : rows_) {
            highest_ = std::max(highest_, row.rate.high);
        }
    }
    const Row& rowAt(const QModelIndex& index) const { return rows_.at(index.row()); }
    double highest() const { return highest_; }

    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : Last + 1; }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) {
            return {};
        }
        const Row& row = rowAt(index);
        switch (role) {
        case Qt::DisplayRole:
            return textOf(row, static_cast<Column>(index.column()));
        case Qt::DecorationRole:
            return index.column() == Name ? QVariant(swatch(row.colour, qApp->devicePixelRatio()))
                                          : QVariant();
        case Qt::ToolTipRole:
            return plainToolTip(row.name + ": click to see its flagged images.\n" +
                                headings_.at(index.column()).explanation);
        case Qt::TextAlignmentRole:
            return alignmentOf(index.column());
        default:
            return {};
        }
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || section < 0 || section > Last) {
            return {};
        }
        switch (role) {
        case Qt::DisplayRole:
            return headings_.at(section).title;
        case Qt::ToolTipRole:
            return plainToolTip(headings_.at(section).explanation);
        case Qt::TextAlignmentRole:
            return alignmentOf(section);
        default:
            return {};
        }
    }

private:
    static int alignmentOf(int column) {
        return (Qt::AlignVCenter | (column == Name ? Qt::AlignLeft : Qt::AlignRight)).toInt();
    }

    static QString textOf(const Row& row, Column column) {
        switch (column) {
        case Name:
            return row.name;
        case Images:
            return countText(row.images);
        case Flagged:
            return countText(row.flagged);
        case ByChance:
            return row.byChance ? countText(std::llround(*row.byChance)) : QString();
        case Rate:
            return rateText(row.rate);
        case Last:
            break;
        }
        return row.last;
    }

    std::array<Heading, Last + 1> headings_;
    std::vector<Row> rows_;
    double highest_ = 0;
};

/// The rate as a bar, with its interval as a line and the rate by chance as a dashed mark.
class RateTable::BarPainter : public QStyledItemDelegate {
public:
    explicit BarPainter(Model* model) : QStyledItemDelegate(model), model_(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const Row& row = model_->rowAt(index);
        if (!row.last.isEmpty()) {
            return;
        }
        const QRectF room = QRectF(option.rect).adjusted(16, 7, -8, -7);
        const auto xOf = [&](double share) {
            return room.left() + room.width() * std::min(share / model_->highest(), 1.0);
        };
        painter->save();
        painter->fillRect(QRectF(room.topLeft(), QPointF(xOf(row.rate.value), room.bottom())),
                          faded(row.colour, 0.55F));
        painter->setPen(colours().text);
        painter->drawLine(
            QLineF(xOf(row.rate.low), room.center().y(), xOf(row.rate.high), room.center().y()));
        if (row.byChance) {
            const double x = xOf(*row.byChance / static_cast<double>(row.images));
            painter->setPen(QPen(colours().muted, 1, Qt::DashLine));
            painter->drawLine(QLineF(x, option.rect.top(), x, option.rect.bottom()));
        }
        painter->restore();
    }

private:
    const Model* model_;
};

RateTable::RateTable(SharedState& state, Heading first, Heading last)
    : model_(new Model(std::move(first), std::move(last), this)) {
    setModel(model_);
    setItemDelegateForColumn(Last, new BarPainter(model_));
    // Rows change places as the cut moves, so a lasting highlight would point at the wrong one.
    setSelectionMode(NoSelection);
    viewport()->setCursor(Qt::PointingHandCursor);
    horizontalHeader()->setStretchLastSection(false);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setSectionResizeMode(Name, QHeaderView::Stretch);
    for (const auto& [column, widest] : {std::pair{Images, "8,888,888"},
                                         {Flagged, "888,888"},
                                         {ByChance, "By chance"},
                                         {Rate, "100.0 % (88.8–100.0)"},
                                         {Last, "100.0 % (88.8–100.0) of 88,888"}}) {
        setColumnWidth(column, fontMetrics().horizontalAdvance(widest) + 16);
    }
    for (const auto signal : {&RateTable::clicked, &RateTable::activated}) {
        connect(this, signal, this, [this, &state](const QModelIndex& index) {
            state.setFilter(ImageFilter(model_->rowAt(index).filter));
        });
    }
}

void RateTable::setRows(std::vector<Row> rows) {
    model_->replace(std::move(rows));
}

} // namespace oodscope
