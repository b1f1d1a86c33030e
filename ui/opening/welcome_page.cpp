#include "ui/opening/welcome_page.h"

#include "ui/commands.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"

#include <QAction>
#include <QMenu>
#include <QPushButton>

namespace oodscope {
namespace {

QPushButton* makeWayIn(Look look, const QString& text) {
    auto* button = new QPushButton(text);
    setLook(button, look);
    return button;
}

QLayout* makeRoleGuide() {
    QHBoxLayout* guide = makeRow({nullptr}, 28);
    for (const Role role : allRoles) {
        QLabel* explanation = makeParagraph(Look::Muted, roleExplanation(role));
        explanation->setFixedWidth(14 * explanation->fontMetrics().height());
        explanation->setAlignment(Qt::AlignTop);
        guide->addLayout(makeColumn({makeLabel(Look::Heading, roleName(role)), explanation, nullptr}, 4));
    }
    guide->addStretch(1);
    return guide;
}

} // namespace

WelcomePage::WelcomePage(const Commands& commands) {
    setObjectName("welcome");
    setLook(this, Look::Target);

    QLabel* logo = makeLabel();
    logo->setPixmap(QIcon(":/icons/oodscope.svg").pixmap(QSize(72, 72), devicePixelRatio()));
    QLabel* title = makeLabel(Look::Title, "Drop a model and folders of images");
    QLabel* formats =
        makeLabel(Look::Muted, "See which images the model does not know, whether its confidence "
                               "can be believed, and where to set the cut.\nModels may be "
                               "safetensors, PyTorch checkpoints, TorchScript or ONNX. A text file of "
                               "class names can come along.");
    for (QLabel* label : {logo, title, formats}) {
        label->setAlignment(Qt::AlignCenter);
    }

    QPushButton* demo = makeWayIn(Look::Primary, "Open the demo");
    demo->setObjectName("openDemoButton");
    QPushButton* model = makeWayIn(Look::Roomy, "Open a model…");
    QPushButton* folder = makeWayIn(Look::Roomy, "Add a folder…");
    connect(demo, &QPushButton::clicked, commands.openDemo, &QAction::trigger);
    connect(model, &QPushButton::clicked, commands.openModel, &QAction::trigger);
    connect(folder, &QPushButton::clicked, this, [folder, menu = commands.addFolder] {
        menu->popup(folder->mapToGlobal(folder->rect().bottomLeft()));
    });
    setFocusProxy(demo);

    QVBoxLayout* layout = makeColumn({nullptr, logo, title, formats}, 14);
    layout->addSpacing(10);
    layout->addLayout(makeRow({nullptr, demo, model, folder, nullptr}, 10));
    layout->addSpacing(44);
    layout->addLayout(makeRoleGuide());
    layout->addStretch(1);
    setLayout(layout);
}

} // namespace oodscope
