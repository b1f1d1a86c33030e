#pragma once

#include "core/snapshot.h"
#include "ui/common/latest_job.h"

#include <QImage>
#include <QWidget>

class QLabel;

namespace oodscope {

class PictureView;

/// One of the session's images, beside what a preprocessing makes of it.
class InputPreview : public QWidget {
public:
    /// It starts on `first`, if there is one.
    InputPreview(SnapshotPtr snapshot, std::optional<ImageRef> first);

    void showFor(const Preprocessing& preprocessing);

private:
    struct Pictures {
        QImage photo;
        QImage input;
        QString remark;
    };

    void showNext();

    SnapshotPtr snapshot_;
    std::optional<ImageRef> image_;
    Preprocessing preprocessing_;
    PictureView* photo_;
    PictureView* input_;
    QLabel* remark_;
    LatestJob<Pictures> decoding_;
};

} // namespace oodscope
