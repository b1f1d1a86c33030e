#include "ui/sidebar/model_panel.h"

#include "ui/common/text_table.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"

namespace oodscope {

ModelPanel::ModelPanel(SharedState& state, QAction* editSettings)
    : Card("modelPanel", "Model"), state_(state), name_(new ElidedLabel(Look::Plain, Qt::ElideMiddle)),
      facts_(new TextTable(TextTable::Kind::Facts)),
      guessed_(makeParagraph(Look::Caution,
                             "Preprocessing is guessed. Check it in Settings: it changes every result.")),
      notes_(makeParagraph(Look::Caption)) {
    name_->setObjectName("modelName");
    facts_->setObjectName("modelFacts");
    guessed_->setObjectName("guessed");
    QToolButton* edit = makeButton(Look::Link, {}, {});
    edit->setDefaultAction(editSettings);
    titleRow()->addStretch();
    titleRow()->addWidget(edit);

    auto* content = new QWidget;
    content->setLayout(makeColumn({name_, facts_, guessed_, notes_}, 5));
    setContent(content);
    connect(&state, &SharedState::resultsChanged, this, &ModelPanel::refresh);
    refresh();
}

void ModelPanel::refresh() {
    const auto& model = state_.snapshot()->model;
    setHint(model ? QString() : "Drop a safetensors, PyTorch, TorchScript or ONNX file.");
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
        {{"Classes", model->layout.classes > 0 ? countText(model->layout.classes) : "none"},
         "How many classes the model tells apart."},
        {{"Input", QString("%1 × %2 px").arg(input.width).arg(input.height)},
         shown(describe(model->preprocessing))},
        {{"Device", shown(model->device)}, "The model runs on: " + shown(model->device)},
    });
    guessed_->setVisible(model->preprocessingOrigin == PreprocessingOrigin::Guessed);
    guessed_->setToolTip(plainToolTip(shown(model->preprocessingCheck)));
    std::vector<std::string> notes = model->notes;
    if (model->preprocessingOrigin == PreprocessingOrigin::Checked) {
        notes.emplace_back("Preprocessing is checked against the images; Settings has the evidence.");
    }
    showText(notes_, shownLines(notes));
}

} // namespace oodscope
