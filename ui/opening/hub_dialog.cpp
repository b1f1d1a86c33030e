#include "ui/opening/hub_dialog.h"

#include "pipeline/hub_names.h"
#include "ui/common/widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPushButton>

namespace oodscope {

void askForHubModel(QWidget* parent, PathChosen chosen) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Open from Hugging Face");

    auto* name = new QLineEdit;
    introduce(name, "hubName", "The model’s name", "Add @ and a branch, tag or commit for another revision.");
    name->setPlaceholderText("timm/resnet18.a1_in1k");
    name->setMinimumWidth(420);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    QPushButton* open = buttons->button(QDialogButtonBox::Open);
    open->setEnabled(false);
    QVBoxLayout* layout =
        makeColumn({makeLabel(Look::Plain, "The model’s owner/name, or the address of its page"), name,
                    makeParagraph(Look::Muted,
                                  "Its weights and configuration are downloaded into the Hugging Face cache, "
                                  "unless they are there already. Your images stay on this computer."),
                    buttons},
                   10);
    layout->setContentsMargins(16, 16, 16, 16);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    dialog->setLayout(layout);

    const auto typed = [name] { return hubModelFrom(name->text().trimmed().toStdString()); };
    QObject::connect(name, &QLineEdit::textChanged, open, [=] { open->setEnabled(typed().has_value()); });
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, parent,
                     [typed, chosen = std::move(chosen)] { chosen(*typed()); });
    dialog->open();
}

} // namespace oodscope
