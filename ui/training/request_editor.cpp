#include "ui/training/request_editor.h"

#include "ui/common/parameter_box.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>

namespace oodscope {

void RequestDraft::edit(const std::function<void(TrainingRequest&)>& change) {
    const TrainingRequest before = request_;
    change(request_);
    complete_(request_);
    if (request_ != before) {
        emit changed();
    }
}

RequestEditor::RequestEditor(RequestDraft& draft, const QString& objectName, const QString& title)
    : Card(objectName, title), draft_(draft), form_(new QFormLayout) {
    form_->setContentsMargins(0, 0, 0, 4);
    form_->setSpacing(5);
    form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    auto* content = new QWidget;
    content->setLayout(form_);
    setContent(content);
    setHint({});
}

void RequestEditor::follow(const std::function<void(const TrainingRequest&)>& show) {
    connect(&draft_, &RequestDraft::changed, this, [this, show] { show(draft_.request()); });
    show(draft_.request());
}

void RequestEditor::addRow(const QString& label, QWidget* editor) {
    if (label.isEmpty()) {
        form_->addRow(editor);
        return;
    }
    QLabel* name = makeLabel(Look::Plain, label);
    // One width for all cards lines their editors up.
    name->setMinimumWidth(fontMetrics().horizontalAdvance("Learning rate") + 12);
    form_->addRow(name, editor);
}

void RequestEditor::showOnlyIf(QWidget* editor, Condition isShown) {
    follow([this, editor, isShown = std::move(isShown)](const TrainingRequest& request) {
        form_->setRowVisible(editor, isShown(request));
    });
}

QComboBox* RequestEditor::addChoice(const Naming& naming, const QStringList& choices,
                                    const Binding<int>& binding) {
    auto* box = new Steady<QComboBox>;
    introduce(box, naming.objectName, naming.label, naming.explanation);
    box->addItems(choices);
    box->setMaxVisibleItems(25);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    addRow(naming.label, box);
    connect(box, &QComboBox::activated, this, [this, box, binding](int index) {
        draft_.edit([&](TrainingRequest& request) { binding.write(request, index); });
        // A choice that opens a dialog has changed nothing yet.
        box->setCurrentIndex(binding.read(draft_.request()));
    });
    follow([box, binding](const TrainingRequest& request) { box->setCurrentIndex(binding.read(request)); });
    return box;
}

QSpinBox* RequestEditor::addNumber(const Naming& naming, int least, int most, const Binding<int>& binding) {
    auto* box = new Steady<QSpinBox>;
    introduce(box, naming.objectName, naming.label, naming.explanation);
    box->setRange(least, most);
    box->setKeyboardTracking(false);
    addRow(naming.label, box);
    connect(box, &QSpinBox::valueChanged, this, [this, binding](int value) {
        draft_.edit([&](TrainingRequest& request) { binding.write(request, value); });
    });
    follow([box, binding](const TrainingRequest& request) {
        const QSignalBlocker quiet(box);
        box->setValue(binding.read(request));
    });
    return box;
}

QCheckBox* RequestEditor::addSwitch(const Naming& naming, const Binding<bool>& binding) {
    auto* box = new QCheckBox(naming.label);
    introduce(box, naming.objectName, naming.label, naming.explanation);
    addRow({}, box);
    connect(box, &QCheckBox::clicked, this, [this, binding](bool on) {
        draft_.edit([&](TrainingRequest& request) { binding.write(request, on); });
    });
    follow([box, binding](const TrainingRequest& request) { box->setChecked(binding.read(request)); });
    return box;
}

QWidget* RequestEditor::addPath(const Naming& naming, const QString& placeholder,
                                std::filesystem::path TrainingRequest::* path,
                                const std::function<void()>& choose) {
    auto* name = new ElidedLabel(Look::Plain, Qt::ElideLeft);
    name->setObjectName(naming.objectName + "Path");
    QToolButton* button = makeButton(Look::Plain, "Choose…", naming.explanation);
    button->setObjectName(naming.objectName);
    button->setAccessibleName("Choose: " + naming.label);
    connect(button, &QToolButton::clicked, this, choose);
    QHBoxLayout* layout = makeRow({name, button});
    layout->setStretch(0, 1);
    auto* row = new QWidget;
    row->setLayout(layout);
    addRow(naming.label, row);
    follow([=](const TrainingRequest& request) {
        const std::filesystem::path& chosen = request.*path;
        name->setText(chosen.empty() ? placeholder : shown(chosen.native()));
        setLook(name, chosen.empty() ? Look::Muted : Look::Plain);
    });
    return row;
}

} // namespace oodscope
