#pragma once

#include "ui/common/streaming_model.h"

#include <QColor>

#include <vector>

class QTableView;

// What tables share whose rows are groups of images, each with its set's colour.
namespace oodscope {

class GroupRows : public StreamingModel {
public:
    struct Heading {
        QString title;
        QString explanation;
        Qt::Alignment side = Qt::AlignRight;
    };

    GroupRows(std::vector<Heading> headings, QObject* parent)
        : StreamingModel(parent), headings_(std::move(headings)) {}

    int columnCount(const QModelIndex& parent = {}) const final;
    QVariant data(const QModelIndex& index, int role) const final;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const final;

protected:
    virtual QString textAt(const QModelIndex& index) const = 0;
    virtual QString toolTipAt(const QModelIndex& index) const = 0;
    virtual QColor colourAt(const QModelIndex& index) const = 0;
    virtual bool isStressed(const QModelIndex& /*index*/) const { return false; }

    const Heading& headingOf(int column) const { return headings_.at(column); }
    /// As many as before.
    void setHeadings(std::vector<Heading> headings);

private:
    std::vector<Heading> headings_;
};

/// A click or Enter on a row calls `open`. Rows may change places, so none stays highlighted.
void makeRowsLinks(QTableView& table, const std::function<void(const QModelIndex&)>& open);
/// Makes each of these columns as wide as its text, so that no row need be measured.
void fitColumns(QTableView& table, std::initializer_list<std::pair<int, const char*>> widest, int margin);

} // namespace oodscope
