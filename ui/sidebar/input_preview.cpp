#include "ui/sidebar/input_preview.h"

#include "pipeline/inspection.h"
#include "ui/common/pictures.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/inspector/picture_view.h"
#include "ui/state/readings.h"

#include <cmath>

namespace oodscope {
namespace {

constexpr int previewWidth = 360;

QString rangeText(const Picture& input, const Preprocessing& preprocessing) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::size_t index = 0; index < input.rgb.size(); ++index) {
        const std::size_t channel = index % Picture::channels;
        const double value =
            (input.rgb[index] / 255.0 - preprocessing.mean[channel]) / preprocessing.std[channel];
        low = std::min(low, value);
        high = std::max(high, value);
    }
    return "The model gets values from " + fixedText(low, 2) + " to " + fixedText(high, 2) + ".";
}

} // namespace

InputPreview::InputPreview(SnapshotPtr snapshot, std::optional<ImageRef> first)
    : snapshot_(std::move(snapshot)), image_(first),
      photo_(new PictureView("previewPhoto", "Photo", "The image as it is.")),
      input_(
          new PictureView("previewInput", "Model input", "The pixels that these settings give the model.")),
      remark_(makeParagraph(Look::Caption, "Add a folder of images to see what the model is given.")),
      decoding_([this](const Pictures& pictures) {
          photo_->setImage(pictures.photo);
          input_->setImage(pictures.input);
          remark_->setText(pictures.remark);
      }) {
    if (!image_ && !snapshot_->sets.empty()) {
        image_ = ImageRef{snapshot_->sets.front().id};
    }
    QToolButton* next = makeButton(Look::Link, "Another image", "Preview another image of the same set.");
    next->setObjectName("previewNext");
    next->setEnabled(image_.has_value());
    connect(next, &QToolButton::clicked, this, &InputPreview::showNext);
    QVBoxLayout* column = makeColumn({remark_, next, nullptr});
    column->insertLayout(0, makeRow({photo_, input_}));
    column->setAlignment(next, Qt::AlignLeft);
    setLayout(column);
    setFixedWidth(previewWidth);
}

void InputPreview::showNext() {
    // A large prime step visits every image, and leaves a class's folder at once.
    constexpr std::uint64_t step = 2'147'483'647;
    image_->index =
        static_cast<std::uint32_t>((image_->index + step) % snapshot_->find(image_->set)->images->size());
    showFor(preprocessing_);
}

void InputPreview::showFor(const Preprocessing& preprocessing) {
    preprocessing_ = preprocessing;
    if (!image_) {
        return;
    }
    decoding_.refresh([file = fileOf(*snapshot_->find(image_->set), image_->index), preprocessing] {
        try {
            const Picture input = loadModelInput(file, preprocessing);
            const QImage shownInput = preprocessing.bgr ? toImage(input).rgbSwapped() : toImage(input);
            return Pictures{toImage(loadPreview(file, previewWidth)), shownInput,
                            rangeText(input, preprocessing)};
        } catch (const std::exception& error) {
            return Pictures{.remark = "This image cannot be read: " + shown(error.what()) + "."};
        }
    });
}

} // namespace oodscope
