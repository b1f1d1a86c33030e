#include "ui/browser/image_browser.h"

#include "ui/browser/filter_bar.h"
#include "ui/browser/filter_chips.h"
#include "ui/browser/image_grid.h"
#include "ui/browser/image_table.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/hints.h"
#include "ui/state/readings.h"

#include <QAction>
#include <QButtonGroup>
#include <QComboBox>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStackedWidget>

#include <array>

namespace oodscope {
namespace {

struct VerdictChoice {
    const char* title;
    const char* explanation;
    std::optional<bool> accepted;
};

constexpr std::array<VerdictChoice, 3> verdictChoices{{
    {"All", "Show images whatever their verdict.", std::nullopt},
    {"Flagged", "Show only images that score below the threshold.", false},
    {"Accepted", "Show only images that score at or above the threshold.", true},
}};

} // namespace

ImageBrowser::ImageBrowser(SharedState& state, QAction* asGrid, QAction* asTable)
    : Card("browser", {}), state_(state), model_(new ImageTableModel(state)), table_(new ImageTable(model_)),
      views_(new QStackedWidget), selection_(table_->selectionModel()),
      listing_([this](ImageRows rows) { showRows(std::move(rows)); }) {
    model_->setParent(this);
    auto* grid = new ImageGrid(model_);
    grid->setSelectionModel(selection_);
    introduce(grid, "grid", "Grid of images", {});
    introduce(table_, "table", "Table of images", {});
    views_->addWidget(grid);
    views_->addWidget(table_);
    setAccessibleName("Images");
    setContent(views_);
    addUnderTitle(new FilterChips(state));
    addControls(asGrid, asTable);

    connect(asTable, &QAction::toggled, this, [this](bool table) {
        views_->setCurrentIndex(table ? 1 : 0);
        revealSelection();
    });
    for (const QAction* action : {asGrid, asTable}) {
        connect(action, &QAction::triggered, this, [this] {
            if (view()->isVisible()) {
                selectFirstIfNone();
                view()->setFocus(Qt::ShortcutFocusReason);
            }
        });
    }
    connect(table_->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this,
            [this](int column, Qt::SortOrder direction) {
                setOrder({ImageTableModel::sortKeyOf(column), direction == Qt::DescendingOrder});
            });
    followSelection();
    connect(&state, &SharedState::filterChanged, this, &ImageBrowser::listAfresh);
    connect(&state, &SharedState::resultsChanged, this, [this] { listing_.refresh(listingWork()); });
    connect(&state, &SharedState::verdictsChanged, this, [this] {
        showVerdictChoice();
        if (state_.filter().accepted.has_value()) {
            listing_.refresh(listingWork());
        }
    });
    table_->horizontalHeader()->setSortIndicator(ImageTableModel::Score, Qt::AscendingOrder);
}

void ImageBrowser::followSelection() {
    connect(selection_, &QItemSelectionModel::selectionChanged, this, [this] {
        // Qt moves the current row after the selection or before it, as the gesture has it.
        const QModelIndex current = selection_->currentIndex();
        const QItemSelection chosen = selection_->selection();
        const int row = selection_->isSelected(current) ? current.row()
                        : chosen.isEmpty()              ? -1
                                                        : chosen.last().top();
        const QScopedValueRollback choosing(isChoosing_, true);
        state_.select(row < 0 ? std::nullopt : std::optional(model_->imageAt(row)));
        shareChoice();
    });
    connect(&state_, &SharedState::selectionChanged, this, [this] {
        if (!isChoosing_) {
            markSelection();
            revealSelection();
            shareChoice();
        }
    });
    connect(&state_, &SharedState::nextImageWanted, this, [this] {
        if (const int row = selection_->currentIndex().row(); row >= 0 && row + 1 < model_->rowCount()) {
            state_.select(model_->imageAt(row + 1));
        }
    });
    connect(&state_, &SharedState::allImagesWanted, this, [this] { view()->selectAll(); });
}

void ImageBrowser::shareChoice() {
    std::vector<ImageRef> images;
    for (const QItemSelectionRange& range : selection_->selection()) {
        images.insert(images.end(), model_->images().begin() + range.top(),
                      model_->images().begin() + range.bottom() + 1);
    }
    // A plot or the inspector may have selected one that is not listed.
    if (images.empty() && state_.selection()) {
        images.push_back(*state_.selection());
    }
    state_.chooseImages(isVisible() ? std::move(images) : std::vector<ImageRef>());
}

void ImageBrowser::selectAgain(std::vector<ImageRef> images) {
    std::ranges::sort(images);
    const std::vector<ImageRef>& listed = model_->images();
    const auto isChosen = [&](ImageRef image) { return std::ranges::binary_search(images, image); };
    QItemSelection ranges;
    for (auto first = std::ranges::find_if(listed, isChosen); first != listed.end();) {
        const auto end = std::find_if_not(first, listed.end(), isChosen);
        ranges.select(
            model_->index(static_cast<int>(first - listed.begin()), 0),
            model_->index(static_cast<int>(end - listed.begin()) - 1, ImageTableModel::columns - 1));
        first = std::find_if(end, listed.end(), isChosen);
    }
    const QSignalBlocker blocker(selection_);
    selection_->select(ranges, QItemSelectionModel::ClearAndSelect);
}

void ImageBrowser::addControls(QAction* asGrid, QAction* asTable) {
    verdictChoice_ = new QButtonGroup(this);
    for (int id = 0; const VerdictChoice& choice : verdictChoices) {
        QToolButton* button = makeButton(Look::Quiet, choice.title, choice.explanation);
        button->setObjectName(QString("show") + choice.title);
        button->setCheckable(true);
        verdictChoice_->addButton(button, id++);
        titleRow()->addWidget(button);
    }
    connect(verdictChoice_, &QButtonGroup::idClicked, this, [this](int id) {
        ImageFilter filter = state_.filter();
        filter.accepted = verdictChoices.at(id).accepted;
        state_.setFilter(filter);
    });

    count_ = new ElidedLabel(Look::Muted);
    count_->setObjectName("imageCount");
    sortKey_ = new QComboBox;
    setLook(sortKey_, Look::Quiet);
    introduce(sortKey_, "sortKey", "Order of the images",
              "Rising by score puts the least familiar images first.");
    // In the order of SortKey.
    sortKey_->addItems({"By score", "By path", "By set", "By label", "By prediction", "By confidence",
                        "By entropy", "By h", "By g"});
    direction_ = makeIconButton("ascending", "Reverse the order");
    const auto sortBy = [this](SortKey key, bool descending) {
        table_->horizontalHeader()->setSortIndicator(ImageTableModel::columnOf(key),
                                                     descending ? Qt::DescendingOrder : Qt::AscendingOrder);
    };
    connect(sortKey_, &QComboBox::activated, this,
            [this, sortBy](int index) { sortBy(static_cast<SortKey>(index), order_.descending); });
    connect(direction_, &QToolButton::clicked, this,
            [this, sortBy] { sortBy(order_.key, !order_.descending); });

    titleRow()->setSpacing(2);
    titleRow()->addSpacing(10);
    titleRow()->addWidget(count_, 1);
    titleRow()->addWidget(sortKey_);
    titleRow()->addWidget(direction_);
    titleRow()->addSpacing(10);
    auto* filter = new QAction("Filter", this);
    filter->setObjectName("filterBar");
    filter->setCheckable(true);
    filter->setShortcut(QKeySequence::Find);
    filter->setToolTip("Filter by set, class, finding and name (Ctrl+F).");
    addUnderTitle(new FilterBar(state_, filter));
    for (QAction* action : {filter, asGrid, asTable}) {
        QToolButton* button = makeButton(Look::Quiet, {}, {});
        button->setDefaultAction(action);
        titleRow()->addWidget(button);
    }
}

void ImageBrowser::setOrder(ImageOrder order) {
    order_ = order;
    sortKey_->setCurrentIndex(static_cast<int>(order.key));
    direction_->setIcon(QIcon(order.descending ? ":/icons/descending.svg" : ":/icons/ascending.svg"));
    listAfresh();
}

LatestJob<ImageRows>::Work ImageBrowser::listingWork() const {
    return [snapshot = state_.snapshot(), filter = state_.filter(), order = order_,
            threshold = state_.threshold()] {
        return ImageRows{snapshot, selectImages(*snapshot, filter, order, threshold)};
    };
}

void ImageBrowser::listAfresh() {
    showVerdictChoice();
    returnToTop_ = true;
    listing_.supersede(listingWork());
}

void ImageBrowser::showRows(ImageRows rows) {
    const SnapshotPtr snapshot = rows.snapshot;
    const std::size_t count = rows.images.size();
    {
        // A view that loses its current row would select a neighbour in the user's name.
        const QSignalBlocker blocker(selection_);
        selection_->clear();
    }
    model_->replace(std::move(rows));
    markSelection();
    if (!returnToTop_ && state_.chosenImages().size() > 1) {
        selectAgain(state_.chosenImages());
    }
    shareChoice();
    const bool isRanked = state_.filter().picked && !state_.filter().picked->ranks.empty();
    if (std::exchange(returnToTop_, false)) {
        view()->verticalScrollBar()->setValue(0);
        // A review starts at the worst image, and its keys must not mark one from the list before.
        if (isRanked && isVisible()) {
            selectFirstIfNone();
        }
    }

    sortKey_->setItemText(static_cast<int>(SortKey::Score), isRanked ? "By finding" : "By score");
    const bool byScore = order_.key == SortKey::Score && !isRanked;
    const QString first = order_.descending ? ", most familiar first" : ", least familiar first";
    count_->setText(count == 0 ? QString() : countText(count, "image") + (byScore ? first : QString()));
    for (const auto& [key, factor] : {std::pair{SortKey::H, "h"}, {SortKey::G, "g"}}) {
        table_->setColumnHidden(ImageTableModel::columnOf(key), !hasDecomposition(*snapshot));
        sortKey_->setItemText(static_cast<int>(key), "By " + factorName(*snapshot, factor));
    }
    for (const SortKey key : {SortKey::Label, SortKey::Predicted, SortKey::Confidence, SortKey::Entropy}) {
        table_->setColumnHidden(ImageTableModel::columnOf(key),
                                snapshot->model && snapshot->model->layout.classes == 0);
    }
    const QString missing = hintForScores(*snapshot);
    setHint(count > 0 || !missing.isEmpty() ? missing : "No scored image passes the filter.");
}

void ImageBrowser::showVerdictChoice() {
    for (int id = 0; const VerdictChoice& choice : verdictChoices) {
        QAbstractButton* button = verdictChoice_->button(id++);
        button->setEnabled(!choice.accepted.has_value() || state_.threshold().has_value());
        button->setChecked(choice.accepted == state_.filter().accepted);
    }
}

void ImageBrowser::markSelection() {
    const auto image = state_.selection();
    const int row = image ? model_->rowOf(*image) : -1;
    // Silently, or the views would scroll to it each time that new results move it.
    const QSignalBlocker blocker(selection_);
    selection_->setCurrentIndex(model_->index(row, std::max(0, selection_->currentIndex().column())),
                                QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    view()->viewport()->update();
}

void ImageBrowser::selectFirstIfNone() {
    if (!selection_->hasSelection() && model_->rowCount() > 0 &&
        state_.snapshot()->find(model_->imageAt(0).set) != nullptr) {
        state_.select(model_->imageAt(0));
    }
}

void ImageBrowser::revealSelection() {
    view()->scrollTo(selection_->currentIndex());
}

QAbstractItemView* ImageBrowser::view() const {
    return static_cast<QAbstractItemView*>(views_->currentWidget());
}

} // namespace oodscope
