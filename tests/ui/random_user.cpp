#include "tests/ui/random_user.h"

#include "tests/support/image_folder.h"
#include "ui/state/audit_state.h"
#include "ui/state/workspace_state.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QTabBar>

namespace oodscope::test {
namespace {

namespace fs = std::filesystem;

QString nameOf(const QObject* object) {
    return QString("%1 “%2”").arg(object->metaObject()->className(), object->objectName());
}

/// All that a user can reach in `window`. Plots take the focus, and so are among them.
QList<QWidget*> controlsIn(QWidget* window) {
    QList<QWidget*> controls = window->findChildren<QWidget*>();
    controls.removeIf([window](const QWidget* widget) {
        const bool isControl =
            widget->focusPolicy() != Qt::NoFocus || qobject_cast<const QAbstractButton*>(widget) != nullptr;
        return !isControl || !widget->isVisible() || !widget->isEnabled() || widget->window() != window ||
               widget->rect().isEmpty();
    });
    return controls;
}

/// Some of the demo's images, in their sub-folders.
void copyEvery(std::size_t step, std::size_t first, const fs::path& from, const fs::path& to) {
    Paths files(fs::recursive_directory_iterator(from), {});
    std::erase_if(files, [](const fs::path& file) { return fs::is_directory(file); });
    std::ranges::sort(files);
    for (std::size_t index = first; index < files.size(); index += step) {
        const fs::path copy = to / files[index].lexically_relative(from);
        fs::create_directories(copy.parent_path());
        fs::copy(files[index], copy);
    }
}

} // namespace

RandomUser::RandomUser(unsigned seed, std::ostream& journal)
    : random_(seed), journal_(journal), ui_(std::make_unique<WindowDriver>()) {
    const DemoFiles& demo = demoFiles();
    copyEvery(5, 0, demo.id, folder_ / "val");
    copyEvery(5, 1, demo.id, folder_ / "train");
    copyEvery(12, 0, demo.id, folder_ / "photos"); // Some are in the two above as well.
    copyEvery(3, 0, demo.outliers, folder_ / "ood");
    writeImages(folder_ / "messy", 12);
    writeFile(folder_ / "messy/empty.jpg", "");
    writeFile(folder_ / "broken.pt", "no model");
    fs::create_directories(folder_ / "empty");
    models_ = {demo.model, fixture("models/padded.th"), fixture("models/deconf_c.safetensors"),
               fixture("exported/plain.onnx"), folder_ / "broken.pt"};
    for (const char* name : {"val", "train", "photos", "ood", "messy", "messy/3.png", "empty"}) {
        droppable_.push_back(folder_ / name);
    }
}

RandomUser::~RandomUser() {
    // The size of text is the application's, and would outlast the window.
    ui_->window().setPresenting(false);
}

QPoint RandomUser::anyPointIn(const QWidget* widget) {
    const auto x = static_cast<int>(below(std::max(widget->width(), 1)));
    return {x, static_cast<int>(below(std::max(widget->height(), 1)))};
}

void RandomUser::note(const QString& action) {
    journal_ << action.toStdString() << '\n' << std::flush;
}

void RandomUser::act() {
    const auto oneOf = [this](const QStringList& actions) { return [=, this] { triggerOneOf(actions); }; };
    const std::vector<std::pair<double, std::function<void()>>> actions{
        {10, [this] { drop(); }},
        {4, [this] { switchModel(); }},
        {8, oneOf({"pause", "cancel", "resume", "resume"})},
        {8, [this] { dragThreshold(); }},
        {6, [this] { mark(); }},
        {6, oneOf({"undo", "undo", "redo"})},
        {2, [this] { save(); }},
        {1, [this] { reopen(); }},
        {0.5, [this] { close(); }},
        {0.5, oneOf({"closeAll", "resetEverything", "lesson:1", "lesson:4", "lesson:7", "present"})},
        {5, oneOf({"snap", "fitHead", "asGrid", "asTable", "clearFilter", "problems", "modelSettings"})},
        {6, [this] { poke(ui_->find<QWidget>("tabs")); }},
        {3, [this] { poke(ui_->find<QWidget>("score")); }},
        {34, [this] { pokeControl(); }},
        {6, [this] {
             note("wait");
             QTest::qWait(static_cast<int>(below(60)));
         }}};
    std::vector<double> weights(actions.size());
    std::ranges::transform(actions, weights.begin(), [](const auto& action) { return action.first; });
    if (!answerDialog()) {
        actions[std::discrete_distribution<std::size_t>(weights.begin(), weights.end())(random_)].second();
    }
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

// WindowDriver::drop() would wait for the results.
void RandomUser::drop() {
    const fs::path path = anyOf(droppable_);
    const auto role = below(2) == 0 ? std::optional(anyOf(allRoles)) : std::nullopt;
    note(QString("drop %1 as %2")
             .arg(path.filename().c_str(), role ? oodscope::nameOf(*role) : "it suggests"));
    openAll(ui_->state(), {path}, role);
}

void RandomUser::switchModel() {
    if (below(4) == 0) {
        triggerOneOf({"openDemo", "openPlainDemo", "demo:proser", "demo:evidential"});
        return;
    }
    if (below(8) == 0) {
        note("drop a detector, its images and their boxes");
        ui_->window().openPaths(
            {fixture("detectors/detr"), fixture("detectors/images"), fixture("detectors/annotations.json")});
        return;
    }
    const fs::path model = anyOf(models_);
    note(QString("drop %1").arg(model.filename().c_str()));
    ui_->window().openPaths({model});
}

void RandomUser::triggerOneOf(const QStringList& actions) {
    const QString name = anyOf(actions);
    note("trigger " + name);
    ui_->find<QAction>(name)->trigger();
}

void RandomUser::dragThreshold() {
    poke(ui_->find<QWidget>("thresholdSlider"));
}

void RandomUser::mark() {
    poke(ui_->find<QWidget>("grid"));
    triggerOneOf({"keep", "drop", "drop", "relabel", "takeSuggestion", "unmark", "selectAll"});
}

void RandomUser::saveAs(const QString& action, const fs::path& file) {
    note(QString("%1 to %2").arg(action, file.filename().c_str()));
    ui_->find<QAction>(action)->trigger();
    if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
        dialog->setOption(QFileDialog::DontConfirmOverwrite);
        auto* name = ui_->find<QLineEdit>("fileNameEdit", dialog);
        name->setText(QString::fromStdString(file));
        QTest::keyClick(name, Qt::Key_Return);
    }
}

void RandomUser::save() {
    workspaces_.push_back(folder_ / (std::to_string(below(8)) + ".oodscope"));
    saveAs("saveWorkspace", workspaces_.back());
}

void RandomUser::reopen() {
    if (!workspaces_.empty()) {
        const fs::path workspace = anyOf(workspaces_);
        note(QString("drop %1").arg(workspace.filename().c_str()));
        ui_->window().openPaths({workspace});
    }
}

void RandomUser::close() {
    note("close the window");
    ui_->window().setPresenting(false);
    ui_->window().close();
    ui_.reset();
    ui_ = std::make_unique<WindowDriver>();
    reopen();
}

void RandomUser::pokeControl() {
    if (const QList<QWidget*> controls = controlsIn(&ui_->window()); !controls.empty()) {
        poke(anyOf(controls));
    }
}

void RandomUser::poke(QWidget* control) {
    if (!control->isVisible() || !control->isEnabled()) {
        note("miss " + nameOf(control));
    } else if (auto* box = qobject_cast<QComboBox*>(control); box != nullptr && box->count() > 0) {
        const auto index = static_cast<int>(below(box->count()));
        note(QString("choose “%1” in %2").arg(box->itemText(index), nameOf(box)));
        if (box->model()->index(index, 0).flags().testFlag(Qt::ItemIsEnabled)) {
            box->setCurrentIndex(index);
            emit box->activated(index);
        }
    } else if (qobject_cast<QAbstractButton*>(control) != nullptr) {
        note("click " + nameOf(control));
        QTest::mouseClick(control, Qt::LeftButton);
    } else if (below(3) == 0 || qobject_cast<QAbstractSpinBox*>(control) != nullptr) {
        const Qt::Key key = anyOf(std::array{Qt::Key_Left, Qt::Key_Right, Qt::Key_Up, Qt::Key_Down,
                                             Qt::Key_PageUp, Qt::Key_PageDown, Qt::Key_End, Qt::Key_Return});
        note(QString("press %1 in %2").arg(QKeySequence(key).toString(), nameOf(control)));
        QTest::keyClick(control, key);
    } else {
        const auto* area = qobject_cast<QAbstractScrollArea*>(control);
        const QPointer<QWidget> surface = area != nullptr ? area->viewport() : control;
        const QPoint from = anyPointIn(surface);
        const QPoint to = below(2) == 0 ? from : anyPointIn(surface);
        note(QString("drag from %1,%2 to %3,%4 in ").arg(from.x()).arg(from.y()).arg(to.x()).arg(to.y()) +
             nameOf(control));
        QTest::mousePress(surface, Qt::LeftButton, {}, from);
        // Results may arrive in the middle of a drag.
        QCoreApplication::processEvents();
        if (surface) {
            QTest::mouseMove(surface, to);
        }
        if (surface) {
            QTest::mouseRelease(surface, Qt::LeftButton, {}, to);
        }
    }
}

bool RandomUser::answerDialog() {
    if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget()); menu != nullptr) {
        menu->close();
        if (!menu->isEmpty()) {
            QAction* action = anyOf(menu->actions());
            note("pick “" + action->text() + "”");
            action->trigger();
        }
        return true;
    }
    QWidget* dialog = QApplication::activeModalWidget();
    if (dialog == nullptr) {
        return false;
    }
    // A random answer to a file dialog could write anywhere.
    const QList<QWidget*> controls = controlsIn(dialog);
    if (qobject_cast<QFileDialog*>(dialog) != nullptr || controls.empty() || below(6) == 0) {
        closeDialogs();
    } else {
        poke(anyOf(controls));
    }
    return true;
}

void RandomUser::closeDialogs() {
    for (QWidget* window : QApplication::topLevelWidgets()) {
        if (window != &ui_->window() && window->isVisible()) {
            note("close " + nameOf(window));
            window->close();
        }
    }
}

void RandomUser::rest() {
    SharedState& state = ui_->state();
    for (int round = 0; round < 3 || state.workspace().isBusy() || state.audit().isUpdating(); ++round) {
        state.session().resume();
        ui_->settle();
        QTest::qWait(2);
    }
}

void RandomUser::finish() {
    note("finish");
    closeDialogs();
    // Away from the Shift tab, which would keep working for minutes.
    ui_->find<QTabBar>("tabs")->setCurrentIndex(1);
    rest();
    ui_->find<QAction>("forgetMissing")->trigger();
    // The comparison reads a row for each image, and a detector's are for boxes.
    if (!ui_->snapshot().model || ui_->snapshot().model->layout.isDetector()) {
        ui_->find<QAction>("resetLabels")->trigger();
        ui_->drop({models_.front()});
    }
    if (ui_->snapshot().idScores->empty()) {
        ui_->drop({folder_ / "val"}, Role::Id);
    }
    rest();
    // While a head or a score cannot be had, the window refuses to export and the command line to run.
    if (wantsHead(ui_->snapshot()) && !ui_->snapshot().isHeadFitted) {
        triggerOneOf({"fitHead"});
        rest();
    }
    if (ui_->snapshot().chosenScore != ui_->snapshot().activeScore) {
        ui_->chooseScore("auto");
        rest();
    }
}

} // namespace oodscope::test
