#include "ui/sidebar/model_settings_dialog.h"

#include "core/setup.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/sidebar/input_preview.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSpinBox>
#include <QStandardItemModel>

#include <cmath>

namespace oodscope {
namespace {

constexpr int fractionDecimals = 5;
constexpr double fractionStep = 1e-5;

QSpinBox* makeSideBox(const QString& name, int value) {
    auto* box = new QSpinBox;
    introduce(box, name.toLower(), name, "The size in pixels of the model’s input.");
    box->setRange(1, Preprocessing::largestSide);
    box->setValue(value);
    return box;
}

QDoubleSpinBox* makeFractionBox(const QString& name, const QString& explanation, double least, double value) {
    auto* box = new QDoubleSpinBox;
    introduce(box, name.toLower(), name, explanation);
    box->setLocale(QLocale::c());
    box->setDecimals(fractionDecimals);
    box->setRange(least, 1);
    box->setSingleStep(0.005);
    box->setValue(value);
    return box;
}

/// A box rounds what it is given, so one that the user left alone stands for the exact original.
double editedValue(const QDoubleSpinBox* box, double original) {
    return std::abs(box->value() - original) <= fractionStep / 2 ? original : box->value();
}

auto makeChannelBoxes(const QString& name, double least, const ChannelValues& values) {
    const QString explanation = "On a scale from 0 to 1: divide values in 0..255 by 255.";
    return std::array{makeFractionBox(name + " red", explanation, least, values[0]),
                      makeFractionBox(name + " green", explanation, least, values[1]),
                      makeFractionBox(name + " blue", explanation, least, values[2])};
}

QComboBox* makeChoiceBox(const QString& name, const QStringList& choices, int current) {
    auto* box = new QComboBox;
    introduce(box, name.toLower(), name, {});
    box->addItems(choices);
    box->setCurrentIndex(current);
    return box;
}

QString originText(const ModelInfo& model) {
    constexpr std::array texts{
        "The model’s file does not say how it was trained, so these are a guess.",
        "These came with the model.", "You chose these.",
        "The model’s file does not say how it was trained, so these were checked against the images."};
    return texts.at(static_cast<std::size_t>(model.preprocessingOrigin)) +
           (model.preprocessingCheck.empty() ? QString() : ' ' + shown(model.preprocessingCheck)) +
           QString(" The settings must match the model’s training. A change scores every image again.");
}

} // namespace

ModelSettingsDialog::ModelSettingsDialog(SharedState& state, QWidget* parent)
    : QDialog(parent), original_(state.snapshot()->model->preprocessing),
      width_(makeSideBox("Width", original_.size.width)),
      height_(makeSideBox("Height", original_.size.height)),
      resize_(makeChoiceBox("Resize",
                            {"Cut out the centre", "Stretch to fit", "Pad with black",
                             "Cut out the centre, as transformers does", "Stretch, then cut out the centre",
                             "Fit within it, for a detector"},
                            static_cast<int>(original_.resize))),
      crop_(makeFractionBox("Crop", "The share of the shorter side that is kept.", 0.1, original_.crop)),
      interpolation_(
          makeChoiceBox("Interpolation", {"Bilinear", "Bicubic"}, static_cast<int>(original_.interpolation))),
      mean_(makeChannelBoxes("Mean", 0, original_.mean)),
      std_(makeChannelBoxes("Std", fractionStep, original_.std)),
      bgr_(new QCheckBox("The model takes its channels as B, G, R")),
      boxClasses_(makeChoiceBox("Box classes", {"Softmax, ending in “no object”", "A sigmoid for each"},
                                static_cast<int>(original_.boxClasses.value_or(BoxClasses::Softmax)))),
      device_(makeChoiceBox(
          "Device", {"As now: " + shown(state.snapshot()->model->device), "Automatic", "CPU", "CUDA"}, 0)),
      gpu_(new QSpinBox),
      precision_(makeChoiceBox("Precision",
                               {"fp32: exact", "bf16: faster, on a CUDA GPU", "int8: faster, on the CPU"},
                               static_cast<int>(state.snapshot()->setup->run->precision.format))) {
    setObjectName("modelSettings");
    setWindowTitle("Preprocessing, device and precision");
    bgr_->setChecked(original_.bgr);
    introduce(gpu_, "gpu", "GPU number", "Which GPU, counting from 0.");
    gpu_->setPrefix("GPU ");
    precision_->setToolTip(
        "int8 and bf16 are first held against fp32 on a sample of your images, never on outliers.");

    const auto enableDependants = [this, isOnCpu = state.snapshot()->model->device == "CPU"] {
        crop_->setEnabled(cutsCentre(static_cast<Resize>(resize_->currentIndex())));
        gpu_->setEnabled(device_->currentIndex() == device_->count() - 1);
        static_cast<QStandardItemModel*>(precision_->model())
            ->item(static_cast<int>(NumberFormat::Bf16))
            ->setEnabled(device_->currentIndex() == 0 ? !isOnCpu : device_->currentText() != "CPU");
    };
    connect(resize_, &QComboBox::currentIndexChanged, this, enableDependants);
    connect(device_, &QComboBox::currentIndexChanged, this, enableDependants);
    enableDependants();

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this, &state] { applyTo(state.session()); });

    auto* preview = new InputPreview(state.snapshot(), state.selection());
    const auto showPreview = [this, preview] { preview->showFor(preprocessing()); };
    for (const QSpinBox* box : {width_, height_}) {
        connect(box, &QSpinBox::valueChanged, this, showPreview);
    }
    for (const QDoubleSpinBox* box : {crop_, mean_[0], mean_[1], mean_[2], std_[0], std_[1], std_[2]}) {
        connect(box, &QDoubleSpinBox::valueChanged, this, showPreview);
    }
    for (const QComboBox* box : {resize_, interpolation_}) {
        connect(box, &QComboBox::currentIndexChanged, this, showPreview);
    }
    connect(bgr_, &QCheckBox::toggled, this, showPreview);
    showPreview();

    auto* form = new QFormLayout;
    form->setSpacing(10);

    form->addRow("Width, height", makeRow({width_, height_}));
    form->addRow("Resize", resize_);
    form->addRow("Crop", crop_);
    form->addRow("Interpolation", interpolation_);
    form->addRow("Mean R, G, B", makeRow({mean_[0], mean_[1], mean_[2]}));
    form->addRow("Std R, G, B", makeRow({std_[0], std_[1], std_[2]}));
    form->addRow("Channels", bgr_);
    form->addRow("Box classes", boxClasses_);
    form->setRowVisible(boxClasses_, original_.boxClasses.has_value());
    form->addRow("Device", makeRow({device_, gpu_}));
    form->addRow("Precision", precision_);
    QHBoxLayout* row = makeRow({preview}, 20);
    row->insertLayout(0, form);
    QVBoxLayout* column =
        makeColumn({makeParagraph(Look::Muted, originText(*state.snapshot()->model)), buttons}, 14);
    column->insertLayout(1, row);
    setLayout(column);
    layout()->setContentsMargins(16, 16, 16, 16);
    layout()->setSizeConstraint(QLayout::SetFixedSize);
}

Preprocessing ModelSettingsDialog::preprocessing() const {
    Preprocessing edited{.size = {width_->value(), height_->value()},
                         .resize = static_cast<Resize>(resize_->currentIndex()),
                         .crop = editedValue(crop_, original_.crop),
                         .interpolation = static_cast<Interpolation>(interpolation_->currentIndex()),
                         .bgr = bgr_->isChecked()};
    if (original_.boxClasses) {
        edited.boxClasses = static_cast<BoxClasses>(boxClasses_->currentIndex());
    }
    for (std::size_t channel = 0; channel < mean_.size(); ++channel) {
        edited.mean[channel] = editedValue(mean_[channel], original_.mean[channel]);
        edited.std[channel] = editedValue(std_[channel], original_.std[channel]);
    }
    return edited;
}

void ModelSettingsDialog::applyTo(Session& session) const {
    std::optional<DeviceChoice> device;
    if (device_->currentIndex() > 0) {
        device = DeviceChoice{static_cast<DeviceChoice::Kind>(device_->currentIndex() - 1), gpu_->value()};
    }
    session.reviseModel(
        [choices = PreprocessingChoices::allOf(preprocessing()), device,
         format = static_cast<NumberFormat>(precision_->currentIndex())](ModelRequest& request) {
            request.preprocessing = choices;
            request.device = device.value_or(request.device);
            if (format != request.precision.format) {
                request.precision = {format};
            }
        });
}

} // namespace oodscope
