#pragma once

#include <QAbstractItemView>

namespace oodscope {

/// Shows an ImageTableModel as tiles of one size. Every position is arithmetic, so a million rows cost no
/// more than a screenful.
class ImageGrid : public QAbstractItemView {
public:
    explicit ImageGrid(QAbstractItemModel* images);

    QRect visualRect(const QModelIndex& index) const override;
    QModelIndex indexAt(const QPoint& point) const override;
    void scrollTo(const QModelIndex& index, ScrollHint hint = EnsureVisible) override;
    /// Does nothing: it would read every row.
    void keyboardSearch(const QString& /*search*/) override {}

protected:
    void paintEvent(QPaintEvent* event) override;
    void updateGeometries() override;
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;
    void setSelection(const QRect& rect, QItemSelectionModel::SelectionFlags command) override;
    QRegion visualRegionForSelection(const QItemSelection& /*selection*/) const override;
    int horizontalOffset() const override { return 0; }
    int verticalOffset() const override;
    bool isIndexHidden(const QModelIndex& /*index*/) const override { return false; }
    void rowsInserted(const QModelIndex& parent, int first, int last) override;
    void rowsAboutToBeRemoved(const QModelIndex& parent, int first, int last) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    int tilesAcross() const;
    int cellWidth() const;

    QSize tile_;
};

} // namespace oodscope
