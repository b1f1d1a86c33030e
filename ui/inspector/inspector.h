#pragma once

#include "pipeline/inspection.h"
#include "ui/common/card.h"
#include "ui/common/latest_job.h"
#include "ui/state/shared_state.h"

#include <QImage>

class QToolButton;

namespace oodscope {

class PictureView;
class TextTable;

/// All that is known of the selected image.
class Inspector : public Card {
public:
    /// With a detector, `boxes` takes the place of the two pictures.
    Inspector(SharedState& state, QWidget* boxes);

private:
    struct Evidence {
        SnapshotPtr snapshot;
        ImageRef image;
        std::optional<Inspection> inspection;
    };

    struct Pictures {
        QImage photo;
        QImage input;
        QString problem;
    };

    void refresh();
    void loadPictures(ImageRef image);
    void showEvidence(const Evidence& evidence);
    void showPictures(const Pictures& pictures);
    void showVerdict();

    SharedState& state_;
    QLabel* verdict_;
    PictureView* photo_;
    PictureView* input_;
    QLabel* problem_;
    QLabel* path_;
    TextTable* facts_;
    TextTable* classes_;
    QLabel* derived_;
    QLabel* temperature_;
    TextTable* scores_;
    QToolButton* allScores_;
    bool showsAllScores_ = false;
    std::optional<std::pair<ImageRef, Preprocessing>> pictured_;
    LatestJob<Evidence> inspecting_;
    LatestJob<Pictures> decoding_;
};

} // namespace oodscope
