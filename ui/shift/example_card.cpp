#include "ui/shift/example_card.h"

#include "pipeline/shift/shift_run.h"
#include "ui/common/pictures.h"
#include "ui/common/widgets.h"
#include "ui/inspector/picture_view.h"
#include "ui/lab/lab_wording.h"

namespace oodscope {

ExampleCard::ExampleCard()
    : Card("shiftExampleCard", {}), kind_(new ElidedLabel(Look::Heading)), summary_(makeParagraph()),
      loading_([this](const std::vector<QImage>& images) {
          for (std::size_t severity = 0; severity < views_.size(); ++severity) {
              views_[severity]->setImage(severity < images.size() ? images[severity] : QImage());
          }
      }) {
    setAccessibleName("Example and summary");
    titleRow()->addWidget(kind_);
    summary_->setObjectName("shiftSummary");
    auto* grid = new QGridLayout;
    grid->setSpacing(4);
    for (int severity = 0; severity <= Corruption::highestSeverity; ++severity) {
        views_.push_back(new PictureView(
            "shiftExample" + QString::number(severity), severity == 0 ? "clean" : QString::number(severity),
            "The selected image of this set, or else its first, as the model is given it."));
        grid->addWidget(views_.back(), severity / 3, severity % 3);
    }
    QVBoxLayout* layout = makeColumn({summary_, nullptr}, 8);
    layout->insertLayout(0, grid);
    setContent(makeScrolling(layout));
    setHint({});
}

void ExampleCard::showExample(const SnapshotPtr& snapshot, ImageRef image, CorruptionKind kind,
                              std::uint64_t seed) {
    const std::tuple wanted(image, kind, seed, snapshot->model->preprocessing);
    if (std::exchange(shown_, wanted) == wanted) {
        return;
    }
    kind_->setText(corruptionText(kind));
    loading_.supersede([=] {
        try {
            const std::vector<Picture> pictures = shiftExamples(*snapshot, image, kind, seed);
            std::vector<QImage> images(pictures.size());
            std::ranges::transform(pictures, images.begin(), toImage);
            return images;
        } catch (const std::exception&) {
            return std::vector<QImage>(); // The study's notes count such images.
        }
    });
}

void ExampleCard::setSummary(const QString& text) {
    summary_->setText(text);
}

} // namespace oodscope
