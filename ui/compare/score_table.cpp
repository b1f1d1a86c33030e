#include "ui/compare/score_table.h"

#include "ui/common/wording.h"
#include "ui/compare/score_cell.h"

#include <QKeyEvent>

namespace oodscope {

ScoreTable::ScoreTable(CompareState& state)
    : state_(state), scores_(new ScoreTableModel(state, this)), header_(new TwoLineHeader(this)) {
    setObjectName("scoreTable");
    setAccessibleName("Scores against outlier sets");
    setAccessibleDescription(
        "Enter makes a score the active one, Space draws its curves, and S sorts by the column.");
    setHorizontalHeader(header_);
    setModel(scores_);
    setItemDelegate(new ScoreCell(this));
    setSelectionMode(NoSelection);
    setAlternatingRowColors(false);
    setVerticalScrollMode(ScrollPerPixel);
    header_->setSectionsClickable(true);
    header_->setSectionResizeMode(QHeaderView::Fixed);
    header_->setMinimumSectionSize(0);
    header_->setSortIndicatorShown(true);
    header_->setSortIndicator(sorting_.first, sorting_.second);
    connect(header_, &QHeaderView::sectionClicked, this, &ScoreTable::sortBy);
    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (index.column() == ScoreTableModel::CurveColumn) {
            state_.toggleCurve(scores_->rowAt(index.row()).score);
        } else {
            activate(index);
        }
    });
    connect(scores_, &QAbstractItemModel::headerDataChanged, this, &ScoreTable::arrange);
    connect(&state, &CompareState::changed, this, &ScoreTable::refresh);
}

void ScoreTable::refresh() {
    if (!isVisible()) {
        return;
    }
    scores_->refresh();
    const std::size_t active = state_.shared().snapshot()->activeScore;
    for (int row = 0; row < scores_->rowCount() && revealed_ != active; ++row) {
        if (scores_->rowAt(row).score == active) {
            scrollTo(scores_->index(row, 0));
            revealed_ = active;
        }
    }
}

void ScoreTable::sortBy(int column) {
    // The best first, then the worst, then the usual order again.
    const bool again = column == sorting_.first;
    const bool sortable = column == ScoreTableModel::NameColumn || scores_->columnAt(column) != nullptr;
    sorting_ = {!sortable || (again && sorting_.second == Qt::AscendingOrder) ? -1 : column,
                again ? Qt::AscendingOrder : Qt::DescendingOrder};
    header_->setSortIndicator(sorting_.first, sorting_.second);
    scores_->sort(sorting_.first, sorting_.second);
    scrollToTop();
}

void ScoreTable::activate(const QModelIndex& index) {
    const std::size_t score = scores_->rowAt(index.row()).score;
    const ScoreInfo& info = state_.shared().snapshot()->scores[score];
    if (!info.unavailable.empty() || state_.awaitsRequest(0, score)) {
        return;
    }
    state_.shared().session().chooseScore(info.id);
    if (const auto* column = scores_->columnAt(index.column()); column != nullptr && column->set) {
        state_.shared().chooseOutlierSet(SetId(*column->set));
    }
}

void ScoreTable::arrange() {
    const int line = fontMetrics().height();
    int names = 0;
    for (const ScoreInfo& score : state_.shared().snapshot()->scores) {
        names = std::max(names, fontMetrics().horizontalAdvance(shown(score.title)) + line);
    }
    const std::array leading{line + 6, std::min(names, 12 * line), state_.modelCount() > 1 ? line + 2 : 0};
    int room = viewport()->width();
    for (int column = 0; const int width : leading) {
        setColumnWidth(column++, width);
        room -= width;
    }
    const int figures = scores_->columnCount() - ScoreTableModel::FirstFigureColumn;
    if (figures == 0) {
        return;
    }
    const QSize wide = ScoreCell::sizeInOneLine(fontMetrics());
    const QSize cell = figures * wide.width() <= room ? wide : ScoreCell::sizeInTwoLines(fontMetrics());
    verticalHeader()->setMinimumSectionSize(cell.height());
    verticalHeader()->setDefaultSectionSize(cell.height());
    for (int column = ScoreTableModel::FirstFigureColumn; column < scores_->columnCount(); ++column) {
        setColumnWidth(column, std::max(cell.width(), room / figures));
    }
    header_->fitHeight();
    clearSpans();
    for (int row = 0; row < scores_->rowCount() && figures > 1; ++row) {
        if (scores_->index(row, 0).data(ScoreTableModel::IsStatusRole).toBool()) {
            setSpan(row, ScoreTableModel::FirstFigureColumn, 1, figures);
        }
    }
}

void ScoreTable::showEvent(QShowEvent* event) {
    LongTable::showEvent(event);
    refresh();
}

void ScoreTable::resizeEvent(QResizeEvent* event) {
    LongTable::resizeEvent(event);
    arrange();
}

void ScoreTable::keyPressEvent(QKeyEvent* event) {
    const QModelIndex index = currentIndex();
    const int key = index.isValid() ? event->key() : 0;
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        activate(index);
    } else if (key == Qt::Key_Space) {
        state_.toggleCurve(scores_->rowAt(index.row()).score);
    } else if (key == Qt::Key_S) {
        sortBy(index.column());
    } else {
        LongTable::keyPressEvent(event);
    }
}

} // namespace oodscope
