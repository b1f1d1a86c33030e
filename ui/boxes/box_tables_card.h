#pragma once

#include "ui/boxes/box_state.h"

#include <QWidget>

namespace oodscope {

/// Every calibrator beside Cal-DETR in one table, or the figures of each class.
QWidget* makeBoxTablesCard(BoxState& state, CompareState& compare);

} // namespace oodscope
