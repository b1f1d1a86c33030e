#include "ui/opening/welcome_page.h"

#include "ui/commands.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/workspace/recent.h"

#include <QAction>
#include <QMenu>
#include <QPushButton>

namespace oodscope {
namespace {

QPushButton* makeWayIn(Look look, const QString& text) {
    auto* button = new QPushButton(text);
    setLook(button, look);
    button->setAutoDefault(true); // Enter presses it too.
    return button;
}

/// Read anew each time that the page is shown.
class RecentWorkspaces : public QWidget {
public:
    explicit RecentWorkspaces(const Commands& commands)
        : open_(commands.openWorkspace), row_(makeRow({nullptr, nullptr}, 14)) {
        setLayout(row_);
    }

protected:
    void showEvent(QShowEvent* /*event*/) override {
        constexpr int mostShown = 4;
        qDeleteAll(findChildren<QWidget*>());
        for (int place = 1; const std::filesystem::path& file : recentWorkspaces()) {
            if (place == 1) {
                row_->insertWidget(place++, makeLabel(Look::Muted, "Recent"));
            }
            if (place <= mostShown + 1) {
                const QString name = fontMetrics().elidedText(shownName(file.stem()), Qt::ElideMiddle,
                                                              14 * fontMetrics().height());
                QToolButton* link = makeButton(Look::Link, withoutMnemonics(name), shown(file.native()));
                link->setObjectName("recentWorkspace");
                connect(link, &QToolButton::clicked, this, [this, file] { open_(file); });
                row_->insertWidget(place++, link);
            }
        }
    }

private:
    decltype(Commands::openWorkspace) open_;
    QHBoxLayout* row_;
};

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

WelcomePage::WelcomePage(const Commands& commands, QMenu* lessons) {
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
    QPushButton* teach = makeWayIn(Look::Roomy, "Teach a lesson…");
    for (const auto& [button, menu] : {std::pair{folder, commands.addFolder}, {teach, lessons}}) {
        connect(button, &QPushButton::clicked, this,
                [button, menu] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    }
    setFocusProxy(demo);

    QVBoxLayout* layout = makeColumn({nullptr, logo, title, formats}, 14);
    layout->addSpacing(10);
    layout->addLayout(makeRow({nullptr, demo, model, folder, teach, nullptr}, 10));
    layout->addWidget(new RecentWorkspaces(commands));
    layout->addSpacing(30);
    layout->addLayout(makeRoleGuide());
    layout->addStretch(1);
    setLayout(layout);
}

} // namespace oodscope
