#pragma once

#include "ui/compare/compare_state.h"

#include <QWidget>

class QLabel;
class QToolButton;

namespace oodscope {

/// Offers a second model, and once there is one, names both and says how far the second has come.
class ModelsBar : public QWidget {
public:
    explicit ModelsBar(CompareState& state);

private:
    void refresh();

    CompareState& state_;
    QToolButton* open_;
    QToolButton* twin_;
    QLabel* names_;
    QLabel* progress_;
    QToolButton* close_;
    QLabel* problem_;
};

} // namespace oodscope
