#pragma once

#include <QFrame>

namespace oodscope {

class SharedState;

/// Shown while a threshold file is in force. It names the file, offers to leave it, and says which folders
/// are rejected far more often than the file's ID images were.
class RuleBar : public QFrame {
public:
    explicit RuleBar(SharedState& state);
};

} // namespace oodscope
