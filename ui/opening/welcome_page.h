#pragma once

#include <QFrame>

namespace oodscope {

struct Commands;

/// The empty window: says what to drop, and offers the demo.
class WelcomePage : public QFrame {
public:
    explicit WelcomePage(const Commands& commands);
};

} // namespace oodscope
