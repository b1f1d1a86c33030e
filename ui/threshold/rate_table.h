#pragma once

#include "core/share.h"
#include "pipeline/selection.h"
#include "ui/common/long_table.h"

#include <QColor>

#include <optional>
#include <vector>

namespace oodscope {

class SharedState;

/// How often each of some groups of images is flagged. A click or Enter on a row shows its flagged images.
class RateTable : public LongTable {
public:
    enum Column : std::uint8_t { Name, Images, Flagged, ByChance, Rate, Last };

    struct Row {
        QString name;
        QColor colour;
        std::size_t images = 0;
        std::size_t flagged = 0;
        std::optional<double> byChance;
        Estimate rate;
        QString last; ///< With none, the last column draws the rate.
        ImageFilter filter;
    };

    struct Heading {
        QString title;
        QString explanation;
    };

    RateTable(SharedState& state, const Heading& first, const Heading& last);

    void setRows(std::vector<Row> rows);

private:
    class Model;
    class BarPainter;

    Model* model_;
};

} // namespace oodscope
