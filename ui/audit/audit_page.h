#pragma once

class QWidget;

namespace oodscope {

class SharedState;

QWidget* makeAuditPage(SharedState& state);

} // namespace oodscope
