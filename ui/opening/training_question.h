#pragma once

#include "ui/state/shared_state.h"

#include <QFrame>

#include <filesystem>
#include <set>

class QLabel;

namespace oodscope {

/// Asks, once for each model and each folder that the user gives the id role, whether the model was trained
/// on it.
class TrainingQuestion : public QFrame {
public:
    explicit TrainingQuestion(SharedState& state);

private:
    const SetView* setInDoubt() const;
    void answer(Role role);
    void refresh();

    SharedState& state_;
    QLabel* text_;
    std::set<std::filesystem::path> heldOut_;
    std::string modelHash_; ///< Of the model that those answers are about.
};

} // namespace oodscope
