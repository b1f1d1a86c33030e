#include "ui/sidebar/model_panel.h"

#include "core/box_inputs.h"
#include "core/precision_trial.h"
#include "ui/common/text_table.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"

namespace oodscope {
namespace {

QString precisionText(const Precision& precision) {
    QString name = shown(std::string(nameOf(precision.format)));
    if (!precision.trial) {
        return name;
    }
    const Agreement& agreement = precision.trial->agreement;
    return agreement.sameTopClass
               ? QString("%1, %2 of %3 agree").arg(name).arg(*agreement.sameTopClass).arg(agreement.images)
               : QString("%1, %2 % off").arg(name).arg(100 * agreement.featureError, 0, 'f', 1);
}

} // namespace

ModelPanel::ModelPanel(SharedState& state, QAction* editSettings)
    : Card("modelPanel", "Model"), state_(state), name_(new ElidedLabel(Look::Plain, Qt::ElideMiddle)),
      facts_(new TextTable(TextTable::Kind::Facts)),
      guessed_(makeParagraph(Look::Caution,
                             "Preprocessing is guessed. Check it in Settings: it changes every result.")),
      poorPrecision_(makeParagraph(Look::Caution,
                                   "This precision is a poor match for fp32. Go back to fp32 in Settings.")),
      notes_(makeParagraph(Look::Caption)) {
    name_->setObjectName("modelName");
    facts_->setObjectName("modelFacts");
    guessed_->setObjectName("guessed");
    poorPrecision_->setObjectName("poorPrecision");
    QToolButton* edit = makeButton(Look::Link, {}, {});
    edit->setDefaultAction(editSettings);
    titleRow()->addStretch();
    titleRow()->addWidget(edit);

    auto* content = new QWidget;
    content->setLayout(makeColumn({name_, facts_, guessed_, poorPrecision_, notes_}, 5));
    setContent(content);
    connect(&state, &SharedState::resultsChanged, this, &ModelPanel::refresh);
    refresh();
}

void ModelPanel::refresh() {
    const auto& model = state_.snapshot()->model;
    const BoxInputs* boxes = state_.snapshot()->boxes.get();
    setHint(model ? QString()
            : boxes != nullptr
                ? "The COCO results in " + shownName(boxes->results->path) + " stand in for a model."
                : "Drop a safetensors, PyTorch, TorchScript or ONNX file.");
    if (!model) {
        return;
    }
    const PixelSize input = model->preprocessing.size;
    const QString architecture = shown(model->architecture);
    name_->setText(shown(model->name));
    name_->setToolTip(plainToolTip(shown(model->path.native())));
    facts_->setRows({
        {{"Network", architecture},
         architecture + ", " + countText(model->parameters, "parameter") + ", read as " +
             shown(model->format)},
        {{"Head", shown(model->head)}, "The last layer, which turns features into logits."},
        {{"Classes", model->layout.namedClasses() > 0 ? countText(model->layout.namedClasses()) : "none"},
         "How many classes the model tells apart."},
        {{"Input", QString(model->preprocessing.resize == Resize::Within ? "≤ %1 × %2 px" : "%1 × %2 px")
                       .arg(input.width)
                       .arg(input.height)},
         shown(describe(model->preprocessing))},
        {{"Device", shown(model->device)}, "The model runs on: " + shown(model->device)},
        {{"Precision", precisionText(model->precision)},
         model->precision.isExact() ? "The model runs in exact 32-bit arithmetic."
                                    : shown(accountOf(model->precision))},
    });
    poorPrecision_->setVisible(model->precision.trial && model->precision.trial->agreement.isPoor());
    guessed_->setVisible(model->preprocessingOrigin == PreprocessingOrigin::Guessed);
    guessed_->setToolTip(plainToolTip(shown(model->preprocessingCheck)));
    std::vector<std::string> notes = model->notes;
    if (model->preprocessingOrigin == PreprocessingOrigin::Checked) {
        notes.emplace_back("Preprocessing is checked against the images; Settings has the evidence.");
    }
    showText(notes_, shownLines(notes));
}

} // namespace oodscope
