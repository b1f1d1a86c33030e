#pragma once

#include "core/shift_findings.h"
#include "ui/common/card.h"
#include "ui/common/latest_job.h"

#include <QImage>

namespace oodscope {

class PictureView;

/// One image of the set at each severity, over what the figures come to in words.
class ExampleCard : public Card {
public:
    ExampleCard();

    void showExample(const SnapshotPtr& snapshot, ImageRef image, CorruptionKind kind, std::uint64_t seed);
    void setSummary(const QString& text);

private:
    QLabel* kind_;
    QLabel* summary_;
    std::vector<PictureView*> views_;
    std::optional<std::tuple<ImageRef, CorruptionKind, std::uint64_t, Preprocessing>> shown_;
    LatestJob<std::vector<QImage>> loading_;
};

} // namespace oodscope
