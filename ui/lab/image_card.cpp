#include "ui/lab/image_card.h"

#include "ui/common/pictures.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/lab/image_sources.h"
#include "ui/lab/lab_canvas.h"

namespace oodscope {
namespace {

constexpr auto slot = LabState::Slot::Image;
constexpr auto saliencyExplanation =
    "Colour the places where a small change would move the score most: yellow most, then red.";

QToolButton* makeSource(const QString& title, const QString& explanation, bool isCheckable = false) {
    QToolButton* button = makeButton(Look::Quiet, title, explanation);
    button->setObjectName("lab" + QString(title).remove(u'…'));
    button->setCheckable(isCheckable);
    button->setSizePolicy(QSizePolicy::Minimum, QSizePolicy::Fixed);
    return button;
}

} // namespace

ImageCard::ImageCard(LabState& lab)
    : Card("labImageCard", {}), lab_(lab), name_(new ElidedLabel(Look::Heading, Qt::ElideLeft)),
      grid_(makeSource(
          "Grid", "Show the grid in place of the sliders, and take the image that is selected there.", true)),
      draw_(makeSource("Draw", "Draw an image of your own.", true)),
      wipe_(makeButton(Look::Link, "Wipe", "Start the drawing again.")),
      saliency_(makeSource("Saliency", saliencyExplanation, true)) {
    setAccessibleName("Image");
    name_->setObjectName("labImageName");
    wipe_->setObjectName("labWipe");
    canvas_ = new LabCanvas([this](const QImage& pad) {
        drawing_ = std::make_shared<const LabImage>("Your drawing", toPicture(pad));
        lab_.put(slot, drawing_);
    });
    titleRow()->addWidget(name_, 1);
    titleRow()->addWidget(wipe_);
    auto* content = new QWidget;
    QHBoxLayout* layout = makeRow({canvas_}, 8);
    layout->addLayout(makeSources());
    layout->setStretch(0, 1);
    layout->setContentsMargins(0, 0, 0, 4);
    content->setLayout(layout);
    setContent(content);
    setHint({});

    connect(draw_, &QToolButton::toggled, canvas_, &LabCanvas::setDrawing);
    connect(wipe_, &QToolButton::clicked, canvas_, &LabCanvas::wipe);
    connect(saliency_, &QToolButton::clicked, &lab, &LabState::showSaliency);
    connect(&lab, &LabState::settingsChanged, this, &ImageCard::showSettings);
    connect(&lab.runner(), &LabRunner::answered, this, &ImageCard::showPicture);
    connect(&lab.runner(), &LabRunner::gradientArrived, this, &ImageCard::showSaliency);
    showSettings();
}

QLayout* ImageCard::makeSources() {
    QToolButton* file = makeSource("File…", "Take an image from a file. It joins no set.");
    QToolButton* paste = makeSource("Paste", "Take the image on the clipboard (Ctrl+V).");
    QToolButton* noise = makeSource("Noise", "Take pixels drawn at random.");
    paste->setShortcut(QKeySequence::Paste);
    connect(file, &QToolButton::clicked, this, [this] { askForLabImage(this, lab_, slot); });
    connect(paste, &QToolButton::clicked, this, [this] { pasteLabImage(lab_, slot); });
    connect(noise, &QToolButton::clicked, this, [this] { putNoise(lab_, slot); });
    return makeColumn({grid_, file, paste, draw_, noise, nullptr, saliency_}, 1);
}

void ImageCard::showSettings() {
    const std::shared_ptr<const LabImage> image = lab_.scene().image;
    name_->setText(shown(image->name()));
    draw_->setChecked(draw_->isChecked() && image == drawing_);
    wipe_->setVisible(draw_->isChecked());
    saliency_->setChecked(lab_.showsSaliency());
    showSaliency();
}

void ImageCard::showPicture() {
    const LabReading* reading = lab_.reading(0);
    canvas_->setImage(reading != nullptr ? toImage(reading->picture) : QImage());
}

void ImageCard::showSaliency() {
    const std::optional<HeatMap>& heat = lab_.runner().gradient().saliency;
    canvas_->setSaliency(lab_.showsSaliency() && heat ? &*heat : nullptr);
    const QString obstacle = shown(lab_.runner().gradientObstacle());
    saliency_->setEnabled(obstacle.isEmpty() || saliency_->isChecked());
    saliency_->setToolTip(plainToolTip(obstacle.isEmpty() ? saliencyExplanation : obstacle));
}

} // namespace oodscope
