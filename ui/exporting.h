#pragma once

#include <QString>

#include <cstdint>

class QMainWindow;

namespace oodscope {

class SharedState;

enum class Export : std::uint8_t { Csv, Json, Threshold, Report, Kept, CleanCopy, Boxes, CocoResults };

/// For a menu.
QString titleOf(Export what);

/// Asks for a file, writes it off the interface thread, and tells how that went.
void askAndExport(QMainWindow* window, SharedState* state, Export what);

/// Empty when the threshold can be exported. Quick.
QString whyNoThresholdExport(const SharedState& state);

} // namespace oodscope
