#pragma once

#include "ui/browser/image_table_model.h"
#include "ui/common/card.h"
#include "ui/common/latest_job.h"

class QAbstractItemView;
class QButtonGroup;
class QComboBox;
class QItemSelectionModel;
class QStackedWidget;
class QToolButton;

namespace oodscope {

class ImageTable;

/// The images that pass the shared filter, as a grid or a table.
class ImageBrowser : public Card {
public:
    /// `asGrid` and `asTable` are an exclusive pair.
    ImageBrowser(SharedState& state, QAction* asGrid, QAction* asTable);

    /// Whether the rows lag behind the session, the filter or the order.
    bool isUpdating() const { return listing_.isBusy(); }

protected:
    void showEvent(QShowEvent* /*event*/) override { shareChoice(); }
    void hideEvent(QHideEvent* /*event*/) override { shareChoice(); }

private:
    void addControls(QAction* asGrid, QAction* asTable);
    void setOrder(ImageOrder order);
    LatestJob<ImageRows>::Work listingWork() const;
    void listAfresh();
    void showRows(ImageRows rows);
    void showVerdictChoice();
    void followSelection();
    void shareChoice();
    void selectAgain(std::vector<ImageRef> images);
    void markSelection();
    void selectFirstIfNone();
    void revealSelection();
    QAbstractItemView* view() const;

    SharedState& state_;
    ImageTableModel* model_;
    ImageTable* table_;
    QStackedWidget* views_;
    QItemSelectionModel* selection_;
    QButtonGroup* verdictChoice_ = nullptr;
    QLabel* count_ = nullptr;
    QComboBox* sortKey_ = nullptr;
    QToolButton* direction_ = nullptr;
    ImageOrder order_;
    bool returnToTop_ = false;
    bool isChoosing_ = false; ///< The shared selection is following this view's.
    LatestJob<ImageRows> listing_;
};

} // namespace oodscope
