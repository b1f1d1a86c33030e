#pragma once

#include "ui/common/card.h"
#include "ui/lab/lab_state.h"

class QComboBox;
class QSlider;
class QToolButton;

namespace oodscope {

/// The lab's sliders. The one that was last touched is the one that the plot traces.
class KnobCard : public Card {
public:
    KnobCard(LabState& lab, const std::function<void()>& pickPartnerFromGrid);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* makeCorruptionChooser();
    QWidget* makePartnerButton(const std::function<void()>& pickFromGrid);
    QSlider* makeSlider(const KnobInfo& info);
    void refresh();

    LabState& lab_;
    std::array<QSlider*, knobs.size()> sliders_{};
    std::array<QLabel*, knobs.size()> values_{};
    QComboBox* corruption_ = nullptr;
    QToolButton* partner_ = nullptr;
};

} // namespace oodscope
