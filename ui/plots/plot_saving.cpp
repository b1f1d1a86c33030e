// The part of Plot that saves it.
#include "core/error.h"
#include "ui/common/card.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/opening/file_dialogs.h"
#include "ui/plots/legend.h"
#include "ui/plots/plot.h"
#include "ui/state/hints.h"
#include "ui/state/readings.h"

#include <QMenu>

namespace oodscope {

void Plot::addSaveActions() {
    for (const auto& [format, suffix] :
         {std::pair{PlotFormat::Png, QString("png")}, {PlotFormat::Pdf, "pdf"}}) {
        const QString name = "Save plot as " + suffix.toUpper();
        QAction* action = addAction(name + "…", this, [=, this] {
            askWhereToSave(window(), name, objectName() + "." + suffix,
                           [plot = QPointer(this), format](const std::filesystem::path& file) {
                               if (plot) {
                                   plot->save(file, format);
                               }
                           });
        });
        action->setObjectName("save:" + suffix);
    }
    setContextMenuPolicy(Qt::ActionsContextMenu);

    saveButton_ = makeIconButton("save", "Save this plot as PNG or PDF");
    saveButton_->setObjectName("savePlot");
    saveButton_->setParent(this);
    saveButton_->setFixedSize(18, 18);
    saveButton_->setStyleSheet("QToolButton { padding: 0; }");
    saveButton_->setCursor(Qt::ArrowCursor);
    connect(saveButton_, &QToolButton::clicked, this, [this] {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addActions(actions());
        menu->popup(saveButton_->mapToGlobal(saveButton_->rect().bottomLeft()));
    });
}

void Plot::save(const std::filesystem::path& file, PlotFormat format) {
    // A plot squeezed into a small window still makes a figure fit for a page.
    constexpr QSize leastSize(720, 440);
    const QSize onScreen = size();
    isBeingSaved_ = true;
    resize(onScreen.expandedTo(leastSize));
    applyTheme();
    rebuild();
    try {
        const QString caption = savedCaption() + '\n' + partialMark(totalCounts(snapshot()));
        writePlotFile(*this, {accessibleName(), caption.trimmed(), savedLegend()}, format, file);
    } catch (const InputError& error) {
        state_.warn(shown(error.what()));
    }
    isBeingSaved_ = false;
    resize(onScreen);
    invalidate();
}

QString Plot::modelName() const {
    return snapshot().model ? shown(snapshot().model->name) : QString();
}

QString Plot::savedCaption() const {
    return modelName() + " · " + shown(state_.score().title);
}

std::vector<LegendEntry> Plot::savedLegend() const {
    QWidget* card = parentWidget();
    while (card != nullptr && dynamic_cast<Card*>(card) == nullptr) {
        card = card->parentWidget();
    }
    for (const QWidget* widget : card != nullptr ? card->findChildren<QWidget*>() : QWidgetList()) {
        if (const auto* key = dynamic_cast<const Legend*>(widget); key != nullptr && key->isVisibleTo(card)) {
            return key->entries();
        }
    }
    return {};
}

} // namespace oodscope
