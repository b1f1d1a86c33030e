#pragma once

#include "ui/state/shared_state.h"

#include <QFrame>

class QComboBox;
class QLineEdit;

namespace oodscope {

/// Narrows the images by set, class, finding and name. It stays in sight while a class or a name is set.
class FilterBar : public QFrame {
public:
    /// `toggle` is checkable, and shows it.
    FilterBar(SharedState& state, QAction* toggle);

private:
    void refresh();
    void edit(const std::function<void(ImageFilter&)>& change);

    SharedState& state_;
    QComboBox* set_;
    QComboBox* class_;
    QComboBox* finding_;
    QLineEdit* name_;
};

} // namespace oodscope
