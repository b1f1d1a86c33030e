#include "ui/decomposition/group_table.h"

#include "ui/common/group_rows.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/decomposition/head_wording.h"
#include "ui/state/shared_state.h"
#include "ui/theme/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace oodscope {

class GroupTable::Model : public GroupRows {
public:
    struct Row {
        SetId set{};
        Grouping grouping{};
        HeadGroup group;
    };

    Model(const SharedState& state, QObject* parent)
        : GroupRows(std::vector<Heading>(Last + 1), parent), state_(state) {}

    void replace(SnapshotPtr snapshot, HeadStudy study) {
        std::vector<Row> rows;
        std::vector<Row> classes;
        for (SetHeadStudy& set : study.sets) {
            if (snapshot->showsByDefault(*snapshot->find(set.set))) {
                rows.push_back({set.set, set.grouping, std::move(set.whole)});
                std::ranges::transform(set.classes, std::back_inserter(classes), [&](HeadGroup& group) {
                    return Row{set.set, set.grouping, std::move(group)};
                });
            }
        }
        std::ranges::move(classes, std::back_inserter(rows));
        for (std::size_t number = 0; number < extents_.size(); ++number) {
            Interval& extent = extents_.at(number) = {std::numeric_limits<double>::max(),
                                                      std::numeric_limits<double>::lowest()};
            for (const Row& row : rows) {
                extent = {std::min(extent.low, row.group.numbers.at(number).low),
                          std::max(extent.high, row.group.numbers.at(number).high)};
            }
        }
        swapRows(static_cast<int>(rows.size()), [&] {
            rows_ = std::move(rows);
            snapshot_ = std::move(snapshot);
        });
        setHeadings(headingsFor(study.reading));
    }

    const Row& rowAt(const QModelIndex& index) const { return rows_.at(index.row()); }
    QColor colourAt(const QModelIndex& index) const override { return state_.colourOf(rowAt(index).set); }
    Interval extentOf(int column) const { return extents_.at(column - First); }

private:
    /// Parts the right-aligned count from the left-aligned number after it.
    static constexpr QChar gap{0x2003};

    std::vector<Heading> headingsFor(HeadReading reading) const {
        const auto [first, second] = headNumberNames(*snapshot_, reading);
        const QString range =
            "The number and the dot are the median, and the line runs from the 5th to the 95th percentile.";
        return {{"Set", "Whole sets come first, and then their classes.", Qt::AlignLeft},
                {"Class", "The label, or else the sub-folder, or else the predicted class.", Qt::AlignLeft},
                {QString("Images") + gap, "How many are scored."},
                {first, range, Qt::AlignLeft},
                {second, range, Qt::AlignLeft},
                reading == HeadReading::Evidence
                    ? Heading{"Most believed", "The class with the largest mean belief."}
                    : Heading{"Called unknown", "The share of the images that the model calls unknown."}};
    }

    bool isStressed(const QModelIndex& index) const override { return rowAt(index).group.name.empty(); }
    QString textAt(const QModelIndex& index) const override { return textOf(rowAt(index), index.column()); }
    QString toolTipAt(const QModelIndex& index) const override {
        return detailsOf(rowAt(index), index.column()) + "\nClick to see the images.";
    }

    QString beliefText(const ClassBelief& belief) const {
        return classText(*snapshot_, belief.classIndex) + " " + fixedText(belief.belief, 2);
    }

    QString textOf(const Row& row, int column) const {
        const HeadGroup& group = row.group;
        switch (column) {
        case Set:
            return shown(snapshot_->find(row.set)->name);
        case Class:
            return group.name.empty()
                       ? "all"
                       : (row.grouping == Grouping::Prediction ? "→ " : "") + shown(group.name);
        case Images:
            return countText(group.images.size()) + gap;
        case Last:
            return group.beliefs.empty() ? percentText(static_cast<double>(group.calledUnknown) /
                                                       static_cast<double>(group.images.size()))
                                         : beliefText(group.beliefs.front());
        default:
            return fixedText(group.numbers.at(column - First).median, 3);
        }
    }

    QString detailsOf(const Row& row, int column) const {
        if (column == First || column == Second) {
            const Spread& spread = row.group.numbers.at(column - First);
            return QString("Median %1; nine in ten lie from %2 to %3.")
                .arg(numberText(spread.median), numberText(spread.low), numberText(spread.high));
        }
        if (column == Last && !row.group.beliefs.empty()) {
            QStringList beliefs;
            for (const ClassBelief& belief : row.group.beliefs) {
                beliefs << beliefText(belief);
            }
            return "Mean belief: " + beliefs.join(", ") + ".";
        }
        return textOf(row, Set) + (row.group.name.empty()
                                       ? ""
                                       : ", " + shown(nameOf(row.grouping)) + " " + shown(row.group.name));
    }

    const SharedState& state_;
    SnapshotPtr snapshot_;
    std::vector<Row> rows_;
    std::array<Interval, 2> extents_;
};

/// Draws the range to the right of the median, on one scale for the whole column.
class GroupTable::RangePainter : public QStyledItemDelegate {
public:
    explicit RangePainter(Model* model) : QStyledItemDelegate(model), model_(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const QRectF room =
            QRectF(option.rect).adjusted(option.fontMetrics.horizontalAdvance("-88.888") + 10, 0, -10, 0);
        const Interval extent = model_->extentOf(index.column());
        if (room.width() < 10 || extent.high <= extent.low) {
            return;
        }
        const auto pointOf = [&](double value) {
            return QPointF(room.left() + room.width() * (value - extent.low) / (extent.high - extent.low),
                           room.center().y());
        };
        const Model::Row& row = model_->rowAt(index);
        const Spread& spread = row.group.numbers.at(index.column() - First);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(QPen(faded(model_->colourAt(index), 0.5F), 4, Qt::SolidLine, Qt::RoundCap));
        painter->drawLine(pointOf(spread.low), pointOf(spread.high));
        painter->setPen(colours().surface);
        painter->setBrush(model_->colourAt(index));
        painter->drawEllipse(pointOf(spread.median), 4.5, 4.5);
        painter->restore();
    }

private:
    const Model* model_;
};

GroupTable::GroupTable(SharedState& state) : model_(new Model(state, this)) {
    introduce(this, "headGroups", "The head’s numbers by set and class", {});
    setModel(model_);
    for (const Column column : {First, Second}) {
        setItemDelegateForColumn(column, new RangePainter(model_));
        horizontalHeader()->setSectionResizeMode(column, QHeaderView::Stretch);
    }
    fitColumns(*this,
               {{Set, "unseen classes 8888"},
                {Class, "→ ankle boot"},
                {Images, "8,888,888"},
                {Last, "ankle boot 0.888"}},
               12);
    makeRowsLinks(*this, [this, &state](const QModelIndex& index) {
        const Model::Row& row = model_->rowAt(index);
        if (state.snapshot()->find(row.set) == nullptr) {
            return;
        }
        ImageFilter filter{.set = row.set};
        if (!row.group.name.empty()) {
            PickedImages picked{(row.grouping == Grouping::Prediction ? "predicted " : "") + row.group.name,
                                std::vector<ImageRef>(row.group.images.size())};
            std::ranges::transform(row.group.images, picked.images.begin(),
                                   [&](std::uint32_t image) { return ImageRef{row.set, image}; });
            filter.picked = std::make_shared<const PickedImages>(std::move(picked));
        }
        state.setFilter(filter);
    });
}

void GroupTable::showStudy(SnapshotPtr snapshot, HeadStudy study) {
    setColumnHidden(Last, study.reading == HeadReading::Quotient);
    model_->replace(std::move(snapshot), std::move(study));
}

} // namespace oodscope
