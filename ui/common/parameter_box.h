#pragma once

#include "ui/common/widgets.h"
#include "ui/common/wording.h"

#include <QDoubleSpinBox>
#include <QWheelEvent>

namespace oodscope {

/// Takes the wheel only with the focus, or scrolling through its panel would change it.
template <typename Editor>
class Steady : public Editor {
public:
    Steady() { this->setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override {
        if (this->hasFocus()) {
            Editor::wheelEvent(event);
        } else {
            event->ignore();
        }
    }
};

/// Edits a ScoreParameter or a RecipeParameter.
class ParameterBox : public Steady<QDoubleSpinBox> {
public:
    template <typename Parameter>
    explicit ParameterBox(const Parameter& parameter) {
        introduce(this, shown(parameter.key), shown(parameter.title), shown(parameter.summary) + ".");
        setLocale(QLocale::c());
        setDecimals(parameter.isWhole ? 0 : 6);
        setRange(parameter.least, parameter.most);
        setStepType(parameter.isWhole ? DefaultStepType : AdaptiveDecimalStepType);
        setKeyboardTracking(false);
        setAccelerated(true);
    }

    QString textFromValue(double value) const override {
        return QString::number(value, 'f', QLocale::FloatingPointShortest);
    }
};

} // namespace oodscope
