#pragma once

#include <QFrame>

class QMenu;

namespace oodscope {

struct Commands;

/// The empty window: says what to drop, and offers the demo.
class WelcomePage : public QFrame {
public:
    WelcomePage(const Commands& commands, QMenu* lessons);
};

} // namespace oodscope
