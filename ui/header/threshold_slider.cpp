#include "ui/header/threshold_slider.h"

#include "ui/common/widgets.h"
#include "ui/theme/theme.h"

#include <QPainter>
#include <QStyle>
#include <QStyleOptionSlider>

#include <cmath>

namespace oodscope {

ThresholdSlider::ThresholdSlider(SharedState& state) : QSlider(Qt::Horizontal), state_(state) {
    introduce(
        this, "thresholdSlider", "Threshold",
        "Images that score below the threshold are flagged; the notch marks where TNR@TPR95 is measured.");
    setRange(0, 1000);
    setSingleStep(2);
    setPageStep(50);
    setMinimumWidth(120);
    connect(this, &QSlider::valueChanged, this, [this](int position) {
        state_.cutAt(std::lerp(range_.low, range_.high, static_cast<double>(position) / maximum()));
    });
    connect(&state, &SharedState::verdictsChanged, this, &ThresholdSlider::refresh);
    refresh();
}

void ThresholdSlider::refresh() {
    // The scale must not move under the user's hand.
    if (isSliderDown()) {
        return;
    }
    range_ = scoreRange(*state_.snapshot()).value_or(ScoreRange());
    setEnabled(range_.high > range_.low && !state_.snapshot()->rule);
    const QSignalBlocker blocker(this);
    setValue(positionOf(state_.threshold().value_or(range_.low)));
    update();
}

int ThresholdSlider::positionOf(double score) const {
    const double span = range_.high - range_.low;
    return span > 0 ? qRound(std::clamp((score - range_.low) / span, 0.0, 1.0) * maximum()) : 0;
}

void ThresholdSlider::paintEvent(QPaintEvent* event) {
    if (const auto marker = tpr95Threshold(*state_.snapshot())) {
        QStyleOptionSlider option;
        initStyleOption(&option);
        option.sliderPosition = positionOf(*marker);
        const QRect handle =
            style()->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, this);
        QPainter(this).fillRect(handle.center().x(), 1, 2, height() - 2, colours().muted);
    }
    QSlider::paintEvent(event);
}

} // namespace oodscope
