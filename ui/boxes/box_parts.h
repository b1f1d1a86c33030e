#pragma once

#include "ui/boxes/box_state.h"

#include <QWidget>

// The parts of a BoxPage. Each keeps itself true to the state.
namespace oodscope {

/// The set, the sliders and the figures that follow them.
QWidget* makeBoxBar(BoxState& state);
/// The image with its boxes, and all that is known of one of them.
QWidget* makeBoxImageView(BoxState& state);
/// The reliability diagram, and the tables of methods and classes.
QWidget* makeBoxCalibrationView(BoxState& state, CompareState& compare);
/// The listed boxes, cut out of their photos. `open` is called when one is activated.
QWidget* makeBoxGallery(BoxState& state, std::function<void()> open);

} // namespace oodscope
