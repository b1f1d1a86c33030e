#pragma once

class QWidget;

namespace oodscope {

class LabState;

/// Shannon's and the generalised entropy as distances from the uniform distribution, with the lab's image on
/// them, over a slider for γ.
QWidget* makeDistanceView(LabState& lab);

} // namespace oodscope
