#pragma once

#include "ui/threshold/study_view.h"

class QAbstractItemView;

namespace oodscope {

class Card;
class ImageTableModel;

/// The images that the threshold only just flags, beside those that it only just accepts.
class NearCutView : public StudyView {
public:
    explicit NearCutView(SharedState& state);

private:
    struct Side {
        Card* card = nullptr;
        ImageTableModel* images = nullptr;
        QAbstractItemView* grid = nullptr;
    };

    Side makeSide(const QString& objectName, const QString& title);
    void fill(const Side& side, std::vector<ImageRef> images, const QString& none);
    void refresh() override;

    Side flagged_;
    Side accepted_;
    bool isFilling_ = false;
};

} // namespace oodscope
