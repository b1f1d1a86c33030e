#pragma once

#include "ui/common/card.h"
#include "ui/lab/lab_state.h"

class QToolButton;

namespace oodscope {

class LabCanvas;

/// The lab's image, and the ways to get another.
class ImageCard : public Card {
public:
    explicit ImageCard(LabState& lab);

    /// Checked while the grid should be on show.
    QToolButton* gridButton() const { return grid_; }

private:
    QLayout* makeSources();
    void showSettings();
    void showPicture();
    void showSaliency();

    LabState& lab_;
    QLabel* name_;
    LabCanvas* canvas_ = nullptr;
    QToolButton* grid_;
    QToolButton* draw_;
    QToolButton* wipe_;
    QToolButton* saliency_;
    std::shared_ptr<const LabImage> drawing_;
};

} // namespace oodscope
