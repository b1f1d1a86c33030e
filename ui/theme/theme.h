#pragma once

#include <QColor>
#include <QObject>

#include <cstdint>

class QApplication;

namespace oodscope {

enum class Appearance : std::uint8_t { System, Light, Dark };

struct Colours {
    QColor window;
    QColor surface;
    QColor hover;
    QColor border;
    QColor text;
    QColor muted;
    QColor accent;
    QColor accentGround;
    QColor onAccent; ///< Text on a ground of `accent` or `flagged`.
    QColor flagged;
    QColor accepted;
    QColor caution;
    QColor cautionGround;
};

class Theme : public QObject {
    Q_OBJECT

public:
    /// The slots of setColour() that a role prefers. Any other set takes the first free slot after them.
    static constexpr int idSlot = 0;
    static constexpr int fitSlot = 1;

    static Theme& instance();

    Appearance appearance() const { return appearance_; }
    /// Applies it, and remembers it for the next start.
    void choose(Appearance appearance);

    const Colours& colours() const;
    QColor setColour(int slot) const;

signals:
    void changed();

private:
    friend void installTheme(QApplication& application);
    void apply();

    Appearance appearance_ = Appearance::System;
    bool dark_ = false;
};

/// Sets the style, font, icon and colours, and follows the system between light and dark.
void installTheme(QApplication& application);

inline const Colours& colours() {
    return Theme::instance().colours();
}

inline QColor faded(QColor colour, float opacity) {
    colour.setAlphaF(opacity);
    return colour;
}

} // namespace oodscope
