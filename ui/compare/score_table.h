#pragma once

#include "ui/common/long_table.h"
#include "ui/compare/score_table_model.h"
#include "ui/compare/two_line_header.h"

namespace oodscope {

/// A click or Enter makes a score the active one; a click on its box, or Space, draws its curves.
class ScoreTable : public LongTable {
public:
    explicit ScoreTable(CompareState& state);

    ScoreTableModel& scores() const { return *scores_; }

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void refresh();
    void arrange();
    void activate(const QModelIndex& index);
    void sortBy(int column);

    CompareState& state_;
    ScoreTableModel* scores_;
    TwoLineHeader* header_;
    std::size_t revealed_ = 0; ///< The active score, when its row was last scrolled to.
    std::pair<int, Qt::SortOrder> sorting_{-1, Qt::DescendingOrder};
};

} // namespace oodscope
