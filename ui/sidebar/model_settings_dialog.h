#pragma once

#include "ui/state/shared_state.h"

#include <QDialog>

#include <array>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QSpinBox;

namespace oodscope {

/// Edits how pictures are prepared for the open model, beside a preview, and where and how exactly it runs.
/// Accepting it opens the model again.
class ModelSettingsDialog : public QDialog {
public:
    ModelSettingsDialog(SharedState& state, QWidget* parent);

private:
    using ChannelBoxes = std::array<QDoubleSpinBox*, Picture::channels>;

    Preprocessing preprocessing() const;
    void applyTo(Session& session) const;

    Preprocessing original_;
    QSpinBox* width_;
    QSpinBox* height_;
    QComboBox* resize_;
    QDoubleSpinBox* crop_;
    QComboBox* interpolation_;
    ChannelBoxes mean_;
    ChannelBoxes std_;
    QCheckBox* bgr_;
    QComboBox* boxClasses_;
    QComboBox* device_;
    QSpinBox* gpu_;
    QComboBox* precision_;
};

} // namespace oodscope
