#include "ui/plots/legend.h"

#include "ui/common/wording.h"
#include "ui/state/readings.h"

#include <QPainter>

namespace oodscope {

Legend::Legend() {
    setAccessibleName("Legend");
}

Legend::Legend(const SharedState& state) : Legend() {
    const auto showSets = [this, &state] {
        std::vector<LegendEntry> sets;
        for (const SetView* set : plottedSets(*state.snapshot(), state.filter())) {
            sets.push_back({shown(set->name), state.colourOf(set->id)});
        }
        setEntries(std::move(sets));
    };
    connect(&state, &SharedState::resultsChanged, this, showSets);
    connect(&state, &SharedState::filterChanged, this, showSets);
    showSets();
}

void Legend::setEntries(std::vector<LegendEntry> entries) {
    entries_ = std::move(entries);
    arrange();
}

void Legend::arrange() {
    const int line = LegendLayout::lineHeight();
    layout_ = LegendLayout(entries_, width(), 10 * line);
    setFixedHeight(std::clamp(layout_.height(), line, 3 * line));
    update();
}

void Legend::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void Legend::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    layout_.draw(painter);
}

} // namespace oodscope
