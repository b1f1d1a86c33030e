#include "ui/theme/style_sheet.h"

#include <initializer_list>
#include <utility>

namespace oodscope {
namespace {

constexpr auto styleRules = R"(
QToolTip { color: {text}; background: {surface}; border: 1px solid {border}; padding: 5px; }
QMenuBar { background: {window}; padding: 2px 4px 0; }
QMenuBar::item { padding: 3px 9px; border-radius: 4px; background: transparent; }
QMenuBar::item:selected { background: {border}; }
QStatusBar::item { border: none; }
QSplitter::handle { background: transparent; }
QScrollArea, QScrollArea > QWidget > QWidget[look="plain"] { background: transparent; border: none; }

*[look="card"] { background: {surface}; border: 1px solid {border}; border-radius: 8px; }
*[look="target"] { background: {surface}; border: 2px dashed {border}; border-radius: 14px; }
*[look="banner"] { background: {cautionGround}; border: 1px solid {caution}; border-radius: 8px; }
*[look="rule"] { background: {border}; border: none; }
QLabel[look="muted"] { color: {muted}; }
QLabel[look="caption"] { color: {muted}; font-size: {small}; }
QLabel[look="heading"] { font-weight: bold; }
QLabel[look="figure"] { font-size: {large}; }
QLabel[look="title"] { font-size: {huge}; }
QLabel[look="flagged"] { color: {flagged}; font-weight: bold; }
QLabel[look="accepted"] { color: {accepted}; font-weight: bold; }
QLabel[look="caution"] { color: {caution}; background: {cautionGround}; font-size: {small};
                         border-radius: 4px; padding: 3px 6px; }

QPushButton, QToolButton, QComboBox, QAbstractSpinBox {
    color: {text}; background: {surface}; border: 1px solid {border}; border-radius: 5px; outline: none; }
QPushButton { padding: 4px 12px; }
QToolButton { padding: 2px 5px; }
QComboBox { padding: 3px 4px 3px 8px; combobox-popup: 0; }
QAbstractSpinBox { padding: 3px 2px 3px 5px; }
QPushButton:hover, QToolButton:hover, QComboBox:hover { background: {hover}; }
QToolButton[look="quiet"], QPushButton[look="quiet"], QComboBox[look="quiet"] {
    background: transparent; border-color: transparent; }
QComboBox[look="quiet"] { color: {muted}; padding: 1px 0 1px 5px; }
QToolButton[look="link"] { color: {accent}; background: transparent; border-color: transparent;
                           padding: 1px 0; }
QToolButton[look="quiet"]:hover, QToolButton[look="link"]:hover, QPushButton[look="quiet"]:hover,
QComboBox[look="quiet"]:hover { background: {hover}; }
QToolButton:checked, QToolButton[look="quiet"]:checked, QPushButton[look="quiet"]:checked,
QToolButton[look="chip"] { color: {accent}; background: {accentGround}; border-color: {accentGround}; }
QToolButton[look="chip"] { border-radius: 10px; }
QPushButton[look="primary"] { color: {onAccent}; background: {accent}; border: 2px solid {accent};
                              padding: 8px 20px; font-weight: bold; }
QPushButton[look="roomy"] { padding: 9px 16px; }
QPushButton:focus, QToolButton:focus, QComboBox:focus, QAbstractSpinBox:focus, QPushButton[look]:focus,
QToolButton[look]:focus, QToolButton[look]:checked:focus, QPushButton[look]:checked:focus,
QComboBox[look]:focus { border-color: {accent}; }
QPushButton[look="primary"]:focus { border-color: {text}; }
QPushButton:disabled, QToolButton:disabled, QToolButton[look]:disabled, QComboBox:disabled,
QAbstractSpinBox:disabled { color: {faint}; }
QFrame > QLineEdit { background: {surface}; border: 1px solid {border}; border-radius: 5px; padding: 2px 5px; }
QFrame > QLineEdit:focus { border-color: {accent}; }
QComboBox::drop-down { border: none; width: 18px; }
QComboBox::down-arrow { image: url(:/icons/down.svg); width: 12px; height: 12px; }
QComboBox QAbstractItemView { background: {surface}; border: 1px solid {border}; outline: none;
                              selection-background-color: {accentGround}; selection-color: {text}; }
QComboBox QAbstractItemView::item { padding: 3px 4px; }
QComboBox QAbstractItemView::item:selected { background: {accentGround}; }
QCheckBox::indicator, QListView::indicator, QRadioButton::indicator {
    width: 14px; height: 14px; background: {surface}; border: 1px solid {muted}; border-radius: 3px; }
QRadioButton::indicator { border-radius: 8px; }
QRadioButton::indicator:checked { width: 6px; height: 6px; border: 5px solid {accent}; }
QCheckBox::indicator:checked, QListView::indicator:checked { image: url(:/icons/check.svg); }
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { border: none; width: 16px; }
QAbstractSpinBox::up-arrow { image: url(:/icons/up.svg); width: 10px; height: 10px; }
QAbstractSpinBox::down-arrow { image: url(:/icons/down.svg); width: 10px; height: 10px; }

QTabBar { outline: none; }
QTabBar::tab { color: {muted}; padding: 3px 14px; min-height: 20px; border: none;
               border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: {text}; }
QTabBar::tab:selected { color: {accent}; border-bottom-color: {accent}; }
QTabBar::tab:selected:focus { background: {accentGround}; }

QSlider { min-height: 26px; }
QSlider::groove { height: 4px; border-radius: 2px; background: {border}; }
QSlider::handle { width: 12px; margin: -6px 0; border-radius: 8px; background: {accent};
                  border: 2px solid {accent}; }
QSlider::handle:focus { border-color: {text}; }
QSlider::handle:disabled { background: {border}; border-color: {border}; }
QProgressBar { border: none; border-radius: 3px; background: {border}; max-height: 6px; }
QProgressBar::chunk { border-radius: 3px; background: {accent}; }

QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: {border}; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover { background: {muted}; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }

QTableView { background: {surface}; border: none; outline: none; selection-background-color: {accentGround};
             selection-color: {text}; }
QTableView::item:selected { background: {accentGround}; }
QTableView::item:focus { border-bottom: 2px solid {accent}; }
QHeaderView { background: {surface}; }
QHeaderView::section { color: {muted}; background: {surface}; border: none;
                       border-bottom: 1px solid {border}; padding: 6px 4px 4px; }
QHeaderView::up-arrow, QHeaderView::down-arrow { subcontrol-origin: border; subcontrol-position: top center;
                                                 width: 10px; height: 10px; top: -2px; }
QHeaderView::up-arrow { image: url(:/icons/up.svg); }
QHeaderView::down-arrow { image: url(:/icons/down.svg); }
QAbstractScrollArea::corner { background: transparent; border: none; }
)";

} // namespace

QString styleSheetOf(const Colours& scheme, double pointSize) {
    QString sheet = styleRules;
    for (const auto& [name, colour] :
         std::initializer_list<std::pair<const char*, QColor>>{{"{window}", scheme.window},
                                                               {"{surface}", scheme.surface},
                                                               {"{hover}", scheme.hover},
                                                               {"{border}", scheme.border},
                                                               {"{text}", scheme.text},
                                                               {"{muted}", scheme.muted},
                                                               {"{faint}", faded(scheme.muted, 0.6F)},
                                                               {"{accent}", scheme.accent},
                                                               {"{accentGround}", scheme.accentGround},
                                                               {"{onAccent}", scheme.onAccent},
                                                               {"{flagged}", scheme.flagged},
                                                               {"{accepted}", scheme.accepted},
                                                               {"{caution}", scheme.caution},
                                                               {"{cautionGround}", scheme.cautionGround}}) {
        sheet.replace(name, colour.name(QColor::HexArgb));
    }
    for (const auto& [name, scale] : {std::pair{"{small}", 0.9}, {"{large}", 1.6}, {"{huge}", 2.0}}) {
        sheet.replace(name, QString("%1pt").arg(qRound(pointSize * scale)));
    }
    return sheet;
}

} // namespace oodscope
