#pragma once

#include <QFont>

#include <cstdint>

class QWidget;

namespace oodscope {

/// The looks that the style sheet knows.
enum class Look : std::uint8_t {
    Plain,
    // Frames
    Card,
    Target,
    Banner,
    Rule,
    // Labels
    Muted,
    Caption,
    Heading,
    Figure,
    Title,
    Flagged,
    Accepted,
    Caution,
    // Buttons
    Quiet,
    Link,
    Chip,
    Primary,
    Roomy,
};

void setLook(QWidget* widget, Look look);

/// The font of Look::Caption, for text that is painted by hand.
QFont captionFont();

} // namespace oodscope
