#pragma once

#include <QTableView>

namespace oodscope {

/// A read-only table whose cost does not grow with its rows.
class LongTable : public QTableView {
public:
    LongTable();

    /// Does nothing: it would read every row.
    void keyboardSearch(const QString& /*search*/) override {}
};

} // namespace oodscope
