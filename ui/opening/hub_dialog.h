#pragma once

#include "ui/opening/file_dialogs.h"

namespace oodscope {

/// Returns at once, and calls back with hf:owner/name only when the user has named a model.
void askForHubModel(QWidget* parent, PathChosen chosen);

} // namespace oodscope
