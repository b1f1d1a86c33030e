#pragma once

class QWidget;

namespace oodscope {

class SharedState;

/// The selected image's mark, the buttons that change it, and its findings.
QWidget* makeReviewPanel(SharedState& state);

/// The familiar images that are nearest to the selected one. A click selects one.
QWidget* makeNeighbourStrip(SharedState& state);

} // namespace oodscope
