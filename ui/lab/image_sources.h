#pragma once

#include "ui/lab/lab_state.h"

namespace oodscope {

/// Each puts an image from outside the sets into the lab. What goes wrong becomes a warning.
void askForLabImage(QWidget* parent, LabState& lab, LabState::Slot slot);
void pasteLabImage(LabState& lab, LabState::Slot slot);
void putNoise(LabState& lab, LabState::Slot slot);

} // namespace oodscope
