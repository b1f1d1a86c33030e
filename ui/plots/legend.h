#pragma once

#include "ui/plots/legend_layout.h"
#include "ui/state/shared_state.h"

#include <QWidget>

namespace oodscope {

/// Names a plot's colours, on as many lines as they need, up to three.
class Legend : public QWidget {
public:
    Legend();
    /// Keeps itself filled with the plotted sets.
    explicit Legend(const SharedState& state);

    void setEntries(std::vector<LegendEntry> entries);
    const std::vector<LegendEntry>& entries() const { return entries_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange();

    std::vector<LegendEntry> entries_;
    LegendLayout layout_;
};

} // namespace oodscope
