#include "ui/sidebar/set_row.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/sidebar/deriving.h"
#include "ui/sidebar/folders_dialog.h"
#include "ui/state/readings.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>
#include <QWheelEvent>

namespace oodscope {
namespace {

/// Ignores the wheel, or scrolling through the sets would change their roles.
class RoleChooser : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

QString countsText(const SetView& set, const SetVerdicts* verdicts) {
    const SetCounts& counts = set.counts;
    const std::size_t readable = counts.scored + counts.waiting;
    QStringList parts{
        (counts.waiting > 0 && counts.scored > 0 ? countText(counts.scored) + " of " : QString()) +
        countText(readable, "image")};
    if (verdicts != nullptr && counts.scored > 0 && set.role != Role::Fit) {
        parts << countText(verdicts->flagged) + " flagged";
        if (set.role == Role::Audit && verdicts->expectedByChance) {
            parts.last() += QString(" (%1 by chance)").arg(countText(qRound64(*verdicts->expectedByChance)));
        }
    }
    if (counts.failed > 0) {
        parts << countText(counts.failed) + " failed";
    }
    if (counts.skipped > 0) {
        parts << countText(counts.skipped) + " skipped";
    }
    // Lines break between the parts, never within one.
    return parts.replaceInStrings(" ", "\u00a0").join("\u00a0· ");
}

} // namespace

SetRow::SetRow(SharedState& state, SetId set)
    : state_(state), set_(set), filter_(new QPushButton), dot_(makeLabel()),
      name_(new ElidedLabel(Look::Plain, Qt::ElideMiddle)), role_(new RoleChooser),
      counts_(makeParagraph(Look::Caption)), notes_(makeParagraph(Look::Caution)) {
    setLook(filter_, Look::Quiet);
    filter_->setObjectName("filter");
    filter_->setCheckable(true);
    filter_->setLayout(makeRow({dot_, name_, nullptr}));
    filter_->layout()->setContentsMargins(4, 0, 2, 0);
    filter_->setFixedHeight(fontMetrics().height() + 7);
    connect(filter_, &QPushButton::clicked, this,
            [this](bool only) { state_.showSet(only ? std::optional(set_) : std::nullopt); });

    setLook(role_, Look::Quiet);
    role_->setObjectName("role");
    for (const Role role : allRoles) {
        role_->addItem(shown(nameOf(role)));
        role_->setItemData(role_->count() - 1, plainToolTip(roleName(role) + ". " + roleExplanation(role)),
                           Qt::ToolTipRole);
    }
    connect(role_, &QComboBox::activated, this,
            [this](int index) { state_.session().setRole(set_, allRoles.at(index)); });

    const QString name = shown(state.snapshot()->find(set)->name);
    QToolButton* remove = makeIconButton("close", "Remove " + name + " from the window; its files stay");
    remove->setObjectName("remove");
    connect(remove, &QToolButton::clicked, this, [this] { state_.session().removeSet(set_); });
    QToolButton* more =
        makeIconButton("more", "See the sub-folders of " + name + ", or make other sets from it");
    more->setObjectName("more");
    more->setFixedHeight(fontMetrics().height());
    QMenu* menu = makeDerivingMenu(this, state, set);
    menu->addSeparator();
    QAction* folders = menu->addAction("Sub-&folders…", this, [this] {
        auto* dialog = new FoldersDialog(state_, set_, window());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->show();
    });
    folders->setObjectName("folders:" + name);
    folders->setToolTip("Count what is flagged in each sub-folder, and see its images.");
    folders->setEnabled(!state.snapshot()->find(set)->images->folders.empty());
    connect(more, &QToolButton::clicked, this,
            [more, menu] { menu->popup(more->mapToGlobal(more->rect().bottomLeft())); });
    setContextMenuPolicy(Qt::CustomContextMenu);
    connect(this, &QWidget::customContextMenuRequested, this,
            [this, menu](QPoint at) { menu->popup(mapToGlobal(at)); });
    setObjectName("set:" + name);
    filter_->setAccessibleName("Show only " + name);
    role_->setAccessibleName("Role of " + name);
    name_->setText(name);

    counts_->setObjectName("counts");
    counts_->setIndent(22);
    QHBoxLayout* top = makeRow({filter_, role_, remove}, 0);
    top->setStretch(0, 1);
    QHBoxLayout* under = makeRow({counts_, more}, 0);
    under->setAlignment(more, Qt::AlignTop);
    QVBoxLayout* layout = makeColumn({notes_}, 2);
    layout->insertLayout(0, top);
    layout->insertLayout(1, under);
    setLayout(layout);

    connect(&state, &SharedState::verdictsChanged, this, &SetRow::refresh);
    connect(&state, &SharedState::filterChanged, this, &SetRow::refresh);
    refresh();
}

bool SetRow::isCurrent() const {
    const SetView* set = state_.snapshot()->find(set_);
    return set != nullptr && shown(set->name) == name_->text();
}

void SetRow::refresh() {
    const SetView* set = state_.snapshot()->find(set_);
    if (set == nullptr) {
        return;
    }
    dot_->setPixmap(swatch(state_.colourOf(set_), devicePixelRatio()));
    filter_->setChecked(state_.filter().set == set_);
    const QString root = shown(set->images->root.native());
    filter_->setToolTip(plainToolTip(set->origin == SetOrigin::Folder ? "Show only the images in " + root
                                     : set->origin == SetOrigin::Part
                                         ? "Show only this part of " + root
                                         : "Show only these generated stand-ins"));
    role_->setCurrentIndex(static_cast<int>(set->role));
    role_->setToolTip(role_->currentData(Qt::ToolTipRole).toString());
    counts_->setText(countsText(*set, state_.verdictsOf(set_)));
    showText(notes_, shownLines(set->notes));
}

} // namespace oodscope
