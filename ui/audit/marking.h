#pragma once

#include "core/marks.h"
#include "ui/state/shared_state.h"

class QWidget;

// What the menu and the inspector do to the chosen images. After a single image, the next is selected.
namespace oodscope {

/// With none, their marks are taken away.
void markChosen(SharedState& state, const std::optional<Mark>& mark);

/// Each that is a probable label error gets its suggested class.
void acceptSuggestions(SharedState& state);

void askToRelabel(SharedState& state, QWidget* parent);

/// "dropped", "→ dog"
QString markText(const Mark& mark);

} // namespace oodscope
