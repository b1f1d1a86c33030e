#include "ui/sidebar/deriving.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/sidebar/hold_out_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QMenu>
#include <QSpinBox>

namespace oodscope {

bool canDeriveFrom(const SetView& set) {
    return set.role != Role::Ood && set.origin != SetOrigin::StandIn && set.images->size() > 1;
}

void askToSplit(QWidget* parent, SharedState& state, SetId set) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("splitDialog");
    dialog->setWindowTitle("Split into fit and ID");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* share = new QSpinBox;
    introduce(share, "fitShare", "Share for fit",
              "The share of each label or sub-folder that statistics are fitted on.");
    share->setRange(5, 95);
    share->setSingleStep(5);
    share->setSuffix(" %");
    share->setValue(qRound(100 * FitSplit().fitShare));
    auto* seed = new QSpinBox;
    introduce(seed, "seed", "Seed", "The same seed gives the same split of the same folder.");
    seed->setRange(0, 999'999);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, dialog, [=, &state] {
        state.session().splitSet({set, share->value() / 100.0, static_cast<std::uint64_t>(seed->value())});
    });

    auto* form = new QFormLayout(dialog);
    form->setContentsMargins(16, 16, 16, 16);
    form->setSpacing(10);
    dialog->setMinimumWidth(24 * dialog->fontMetrics().height());
    form->addRow(makeLabel(Look::Heading, shown(state.snapshot()->find(set)->name)));
    form->addRow(makeParagraph(Look::Muted, splitOffer.explanation + QString(" No file is moved.")));
    form->addRow("Share for fit", share);
    form->addRow("Seed", seed);
    form->addRow(makeParagraph(Look::Caution,
                               "If the model was trained on these images, the threshold will be too "
                               "strict for new ones, and every figure too good."));
    form->addRow(buttons);
    dialog->open();
}

void askToHoldOut(QWidget* parent, SharedState& state, SetId set) {
    auto* dialog = new HoldOutDialog(state, set, parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

QMenu* makeStandInMenu(QWidget* parent, SharedState& state) {
    auto* menu = new QMenu(standInOffer.title, parent);
    for (const auto& [kind, title] : {std::pair{StandIn::UniformNoise, "&Uniform noise"},
                                      {StandIn::GaussianNoise, "&Gaussian noise"},
                                      {StandIn::ShuffledPatches, "&Shuffled patches of ID images"}}) {
        menu->addAction(title, menu, [&state, kind] { state.session().addStandIn(kind); })
            ->setObjectName("add:" + shown(standInNames.at(static_cast<std::size_t>(kind))));
    }
    return menu;
}

QMenu* makeDerivingMenu(QWidget* parent, SharedState& state, SetId set) {
    auto* menu = new QMenu(parent);
    menu->setToolTipsVisible(true);
    const auto add = [&](const Offer& offer, const QString& objectName, auto* ask) {
        QAction* action =
            menu->addAction(offer.title, menu, [=, &state] { ask(parent->window(), state, set); });
        action->setObjectName(objectName);
        action->setToolTip(offer.explanation);
        QObject::connect(menu, &QMenu::aboutToShow, action,
                         [=, &state] { action->setEnabled(canDeriveFrom(*state.snapshot()->find(set))); });
    };
    add(splitOffer, "split", &askToSplit);
    add(holdOutOffer, "holdOut", &askToHoldOut);
    menu->addMenu(makeStandInMenu(menu, state))->setToolTip(standInOffer.explanation);
    return menu;
}

} // namespace oodscope
