#pragma once

#include <QHeaderView>

namespace oodscope {

/// A horizontal header that breaks a long title at a space before it shortens it.
class TwoLineHeader : public QHeaderView {
public:
    explicit TwoLineHeader(QWidget* parent);

    /// Call it once the titles or the widths have changed.
    void fitHeight();

protected:
    void initStyleOptionForIndex(QStyleOptionHeader* option, int logicalIndex) const override;

private:
    QStringList linesOf(int section) const;
};

} // namespace oodscope
