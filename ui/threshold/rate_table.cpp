#include "ui/threshold/rate_table.h"

#include "ui/common/group_rows.h"
#include "ui/common/wording.h"
#include "ui/state/shared_state.h"
#include "ui/theme/theme.h"
#include "ui/threshold/rate_text.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <cmath>

namespace oodscope {

class RateTable::Model : public GroupRows {
public:
    Model(const RateTable::Heading& first, const RateTable::Heading& last, QObject* parent)
        : GroupRows({{first.title, first.explanation, Qt::AlignLeft},
                     {"Images", "How many are scored."},
                     {"Flagged", "How many score below the threshold."},
                     {"By chance", "How many would be flagged if they were like the ID images as a whole."},
                     {"Rejected", "The share that is flagged, with its 95 % interval."},
                     {last.title, last.explanation}},
                    parent) {}

    void replace(std::vector<Row> rows) {
        swapRows(static_cast<int>(rows.size()), [&] { rows_ = std::move(rows); });
        highest_ = 0;
        for (const Row& row : rows_) {
            highest_ = std::max(highest_, row.rate.high);
        }
    }
    const Row& rowAt(const QModelIndex& index) const { return rows_.at(index.row()); }
    double highest() const { return highest_; }

private:
    QColor colourAt(const QModelIndex& index) const override { return rowAt(index).colour; }

    QString toolTipAt(const QModelIndex& index) const override {
        return rowAt(index).name + ": click to see its flagged images.\n" +
               headingOf(index.column()).explanation;
    }

    QString textAt(const QModelIndex& index) const override {
        const Row& row = rowAt(index);
        switch (static_cast<Column>(index.column())) {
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

RateTable::RateTable(SharedState& state, const Heading& first, const Heading& last)
    : model_(new Model(first, last, this)) {
    setModel(model_);
    setItemDelegateForColumn(Last, new BarPainter(model_));
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setSectionResizeMode(Name, QHeaderView::Stretch);
    fitColumns(*this,
               {{Images, "8,888,888"},
                {Flagged, "888,888"},
                {ByChance, "By chance"},
                {Rate, "100.0 % (88.8–100.0)"},
                {Last, "100.0 % (88.8–100.0) of 88,888"}},
               16);
    makeRowsLinks(*this, [this, &state](const QModelIndex& index) {
        state.setFilter(ImageFilter(model_->rowAt(index).filter));
    });
}

void RateTable::setRows(std::vector<Row> rows) {
    model_->replace(std::move(rows));
}

} // namespace oodscope
