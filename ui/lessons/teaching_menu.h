#pragma once

#include "pipeline/lessons/lesson.h"

class QMenu;

namespace oodscope {

class MainWindow;

std::vector<Lesson> builtInLessons();

/// Adds the menu with the lessons, the presentation mode and the reset, and gives it.
QMenu* addTeachingMenu(MainWindow& window);

} // namespace oodscope
