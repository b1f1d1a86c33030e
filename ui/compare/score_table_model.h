#pragma once

#include "ui/common/streaming_model.h"
#include "ui/compare/compare_state.h"
#include "ui/compare/figures.h"

namespace oodscope {

/// A row for each score, with the second model's row under the first's. The columns are one figure against
/// each outlier set, or every figure against one.
class ScoreTableModel : public StreamingModel {
public:
    enum LeadingColumn : std::uint8_t { CurveColumn, NameColumn, ModelColumn, FirstFigureColumn };
    enum ExtraRole : std::uint16_t {
        IntervalRole = Qt::UserRole,
        GainRole,     ///< Of a pooled score over its base.
        IsBestRole,   ///< In its column.
        IsFaintRole,  ///< Unavailable, not worked out, or about to be replaced.
        IsActiveRole, ///< The row of the score that gives the verdicts.
        IsStatusRole, ///< The row has a sentence in place of its figures.
    };

    struct Row {
        std::size_t score = 0;
        std::size_t model = 0;
    };

    struct Column {
        const DetectionFigure* figure = nullptr;
        std::optional<SetId> set; ///< None for the mean.
        QString title;
        QString explanation;
    };

    ScoreTableModel(const CompareState& state, QObject* parent);

    /// Null shows every figure.
    void showFigure(const DetectionFigure* figure);
    void refresh();

    const Row& rowAt(int row) const { return rows_.at(row); }
    /// Null for a leading column.
    const Column* columnAt(int column) const;

    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// Descending is the best first, whichever way the figure runs. A negative column is the usual order.
    void sort(int column, Qt::SortOrder order) override;

private:
    std::vector<Column> columnsNow() const;
    std::vector<Row> rowsNow() const;
    std::optional<double> valueOf(Row row, const Column& column) const;
    QString statusOf(Row row) const;
    QVariant leadingData(Row row, int column, int role) const;
    QVariant figureData(Row row, const Column& column, int role) const;

    const CompareState& state_;
    const DetectionFigure* figure_ = detectionFigures.data();
    int sortColumn_ = -1;
    Qt::SortOrder order_ = Qt::DescendingOrder;
    std::vector<SetId> deciding_;
    std::vector<Row> rows_;
    std::vector<Column> columns_;
};

} // namespace oodscope
