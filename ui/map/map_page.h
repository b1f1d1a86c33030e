#pragma once

class QWidget;

namespace oodscope {

class SharedState;

QWidget* makeMapPage(SharedState& state);

} // namespace oodscope
