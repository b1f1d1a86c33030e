#pragma once

#include "ui/common/card.h"

#include <functional>

class QPushButton;

namespace oodscope {

class LessonPlayer;

/// A lesson's present step, with its live numbers in bold.
class LessonPanel : public Card {
public:
    /// It takes the player over. `leave` is called when the lesson is closed or finished.
    LessonPanel(LessonPlayer* player, const std::function<void()>& leave);

private:
    void refresh();

    LessonPlayer* player_;
    QLabel* place_;
    QLabel* title_;
    QLabel* text_;
    QLabel* doubt_;
    QPushButton* back_;
    QPushButton* next_;
};

} // namespace oodscope
