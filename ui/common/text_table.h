#pragma once

#include <QStringList>
#include <QWidget>

#include <cstdint>
#include <vector>

class QGridLayout;
class QLabel;

namespace oodscope {

/// A few rows of aligned plain text that never scroll by themselves.
class TextTable : public QWidget {
public:
    enum class Kind : std::uint8_t {
        Facts,   ///< A quiet name, then its value.
        Columns, ///< A row of headings, then names with numbers to their right.
    };

    struct Row {
        QStringList cells;
        QString explanation;
        bool stressed = false;
    };

    explicit TextTable(Kind kind);

    void setRows(std::vector<Row> rows);
    const std::vector<Row>& rows() const { return rows_; }

private:
    QLabel* cellAt(int row, int column);

    Kind kind_;
    QGridLayout* grid_;
    std::vector<Row> rows_;
};

} // namespace oodscope
