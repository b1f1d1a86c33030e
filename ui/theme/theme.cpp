#include "ui/theme/theme.h"

#include "ui/common/user_settings.h"
#include "ui/theme/style_sheet.h"

#include <QApplication>
#include <QFontDatabase>
#include <QIcon>
#include <QProxyStyle>
#include <QStyleHints>

#include <algorithm>
#include <array>

namespace oodscope {
namespace {

constexpr Colours lightColours{.window = {243, 245, 248},
                               .surface = {255, 255, 255},
                               .hover = {233, 237, 242},
                               .border = {216, 222, 229},
                               .text = {27, 36, 48},
                               .muted = {92, 104, 119},
                               .accent = {11, 102, 178},
                               .accentGround = {223, 237, 250},
                               .onAccent = {255, 255, 255},
                               .flagged = {190, 42, 48},
                               .accepted = {20, 118, 88},
                               .caution = {122, 80, 0},
                               .cautionGround = {255, 243, 209}};

constexpr Colours darkColours{.window = {19, 23, 29},
                              .surface = {29, 35, 43},
                              .hover = {41, 49, 60},
                              .border = {53, 63, 76},
                              .text = {228, 233, 240},
                              .muted = {154, 166, 181},
                              .accent = {104, 182, 242},
                              .accentGround = {31, 58, 83},
                              .onAccent = {14, 19, 26},
                              .flagged = {255, 130, 124},
                              .accepted = {96, 205, 164},
                              .caution = {244, 205, 120},
                              .cautionGround = {62, 50, 22}};

// After Okabe and Ito's palette for colour-blind readers, moved in lightness to stand out on each ground.
constexpr std::array<QRgb, 9> lightSetColours{0x0072b2, 0x7d8794, 0xe69f00, 0x009e73, 0xcc79a7,
                                              0x56b4e9, 0xd55e00, 0x332288, 0x999933};
constexpr std::array<QRgb, 9> darkSetColours{0x56b4e9, 0x98a2ae, 0xf0ad1f, 0x1fbf92, 0xdd8fbb,
                                             0xf0e442, 0xee7733, 0x9a8cf0, 0xbbcc88};

constexpr auto appearanceKey = "appearance";

class WindowStyle : public QProxyStyle {
public:
    WindowStyle() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        switch (hint) {
        case SH_Slider_AbsoluteSetButtons:
            return Qt::LeftButton;
        case SH_DialogButtonBox_ButtonsHaveIcons:
        case SH_UnderlineShortcut:
            return 0;
        default:
            return QProxyStyle::styleHint(hint, option, widget, result);
        }
    }
};

QPalette paletteOf(const Colours& scheme) {
    QPalette palette(scheme.surface, scheme.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, scheme.text);
        palette.setColor(QPalette::Disabled, role, faded(scheme.muted, 0.7F));
    }
    palette.setColor(QPalette::Base, scheme.surface);
    palette.setColor(QPalette::AlternateBase, scheme.window);
    palette.setColor(QPalette::ToolTipBase, scheme.surface);
    palette.setColor(QPalette::PlaceholderText, scheme.muted);
    palette.setColor(QPalette::Highlight, scheme.accentGround);
    palette.setColor(QPalette::Accent, scheme.accent);
    palette.setColor(QPalette::Link, scheme.accent);
    return palette;
}

} // namespace

Theme& Theme::instance() {
    static Theme theme;
    return theme;
}

void Theme::choose(Appearance appearance) {
    appearance_ = appearance;
    userSettings().setValue(appearanceKey, static_cast<int>(appearance));
    apply();
}

const Colours& Theme::colours() const {
    return dark_ ? darkColours : lightColours;
}

QColor Theme::setColour(int slot) const {
    const auto& choices = dark_ ? darkSetColours : lightSetColours;
    // When the colours run out they repeat, but never those that stand for id and fit.
    constexpr int reserved = fitSlot + 1;
    const int shared = static_cast<int>(choices.size()) - reserved;
    return choices.at(slot < reserved ? slot : reserved + (slot - reserved) % shared);
}

void Theme::apply() {
    dark_ = appearance_ == Appearance::System
                ? QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark
                : appearance_ == Appearance::Dark;
    QApplication::setPalette(paletteOf(colours()));
    qApp->setStyleSheet(styleSheetOf(colours(), QApplication::font().pointSizeF()));
    emit changed();
}

void installTheme(QApplication& application) {
    QApplication::setStyle(new WindowStyle);
    QApplication::setWindowIcon(QIcon(":/icons/oodscope.svg"));

    // The toolchain brings this font. It is narrow and its digits are of one width, so figures line up.
    QFont font = QApplication::font();
    if (QFontDatabase::hasFamily("Ubuntu")) {
        font.setFamily("Ubuntu");
        font.setPointSizeF(std::max(font.pointSizeF(), 10.0));
    }
    QApplication::setFont(font);

    Theme& theme = Theme::instance();
    const int saved = userSettings().value(appearanceKey).toInt();
    theme.appearance_ = static_cast<Appearance>(std::clamp(saved, 0, static_cast<int>(Appearance::Dark)));
    theme.apply();
    QObject::connect(QGuiApplication::styleHints(), &QStyleHints::colorSchemeChanged, &application,
                     [&theme] { theme.apply(); });
}

} // namespace oodscope
