#include "ui/commands.h"

#include "core/setup.h"
#include "resources/demo.h"
#include "ui/common/wording.h"
#include "ui/exporting.h"
#include "ui/opening/file_dialogs.h"
#include "ui/opening/hub_dialog.h"
#include "ui/opening/open_paths.h"
#include "ui/sidebar/model_settings_dialog.h"
#include "ui/state/readings.h"
#include "ui/state/workspace_state.h"
#include "ui/theme/theme.h"
#include "ui/training/training_commands.h"
#include "ui/workspace/review_commands.h"

#include <QActionGroup>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>

namespace oodscope {
namespace {

using Condition = std::function<bool(const Snapshot&)>;

bool hasModel(const Snapshot& snapshot) {
    return snapshot.model.has_value();
}

bool hasBoxes(const Snapshot& snapshot) {
    return snapshot.boxes != nullptr;
}

bool hasResults(const Snapshot& snapshot) {
    return totalCounts(snapshot).scored > 0;
}

Condition activityIn(std::vector<Activity> activities) {
    return [activities = std::move(activities)](const Snapshot& snapshot) {
        return std::ranges::count(activities, snapshot.progress.activity) > 0;
    };
}

void showDialog(QDialog* dialog) {
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

void showAbout(QWidget* parent) {
    auto* box = new QMessageBox(parent);
    box->setWindowTitle("About oodscope");
    box->setIconPixmap(QIcon(":/icons/oodscope.svg").pixmap(QSize(56, 56), parent->devicePixelRatio()));
    box->setText("<b>oodscope " OODSCOPE_VERSION
                 "</b><br>Out-of-distribution inspection of image classifiers.");
    box->setInformativeText(
        "This is free software under the GNU General Public License, version 3 or later. It comes with no "
        "warranty.\n\nBuilt with Qt, QCustomPlot, LibTorch, ONNX Runtime and OpenCV. The demo’s clothes are "
        "from "
        "Fashion-MNIST, by Zalando, under the MIT licence.");
    showDialog(box);
}

/// Its actions capture the window and the shared state, never the builder, which is gone by the time they
/// run.
class MenuBuilder {
public:
    MenuBuilder(QMainWindow& window, SharedState& state) : window_(&window), state_(&state) {}

    Commands build() {
        QMenu* file = window_->menuBar()->addMenu("&File");
        addOpening(file);
        file->addSeparator();
        addWorkspaceCommands(*file, *window_, *state_);
        commands_.openWorkspace = [state = state_](const auto& workspace) {
            state->workspace().open(workspace);
        };
        addLeaving(file);
        addReviewCommands(*window_->menuBar()->addMenu("&Edit"), *window_, *state_);
        addModel(window_->menuBar()->addMenu("&Model"));
        addView(window_->menuBar()->addMenu("&View"));
        add(window_->menuBar()->addMenu("&Help"), "about", "&About oodscope", {},
            [window = window_] { showAbout(window); });
        return commands_;
    }

private:
    QAction* add(QMenu* menu, const QString& objectName, const QString& text, const QKeySequence& keys,
                 std::function<void()> run, const Condition& possible = {}) {
        QAction* action = menu->addAction(text, keys);
        action->setObjectName(objectName);
        if (run) {
            QObject::connect(action, &QAction::triggered, window_, std::move(run));
        }
        if (possible) {
            const auto enable = [action, possible, state = state_] {
                action->setEnabled(possible(*state->snapshot()));
            };
            QObject::connect(state_, &SharedState::progressChanged, action, enable);
            enable();
        }
        return action;
    }

    static void makeExclusive(const QList<QAction*>& actions, qsizetype checked) {
        auto* group = new QActionGroup(actions.first()->parent());
        for (QAction* action : actions) {
            group->addAction(action)->setCheckable(true);
        }
        actions.at(checked)->setChecked(true);
    }

    void addOpening(QMenu* menu) {
        QMainWindow* window = window_;
        SharedState* state = state_;
        const PathChosen openModel = [state](const auto& path) {
            state->session().openModel({.path = path});
        };
        commands_.openModel = add(menu, "openModel", "&Open model file…", QKeySequence::Open, [=] {
            askForFile(window, "Open a model",
                       "Models (*.safetensors *.onnx *.pt *.pth *.th *.bin *.ckpt *.tar *.ts *.json)",
                       openModel);
        });
        add(menu, "openModelFolder", "Open model &folder…", QKeySequence("Ctrl+Shift+O"), [=] {
            askForFolder(window, "Open a folder with a model’s configuration and weights", openModel);
        });
        add(menu, "openFromHub", "Open from Hu&gging Face…", QKeySequence("Ctrl+Shift+H"),
            [=] { askForHubModel(window, openModel); });
        add(
            menu, "openClasses", "Open class &names…", {},
            [=] {
                askForFile(window, "Open class names", "Class lists (*.txt *.names *.json)",
                           [state](const auto& file) { openClassList(*state, file); });
            },
            hasModel);

        add(
            menu, "openThreshold", "Open t&hreshold file…", {},
            [=] {
                askForFile(window, "Open a threshold file", "Threshold files (*.json)",
                           [state](const auto& file) { openThresholdFile(*state, file); });
            },
            hasModel);

        commands_.addFolder = menu->addMenu("&Add folder as");
        commands_.addFolder->setToolTipsVisible(true);
        for (const Role role : allRoles) {
            const QKeySequence keys(QString("Alt+%1").arg(static_cast<int>(role) + 1));
            add(commands_.addFolder, "add:" + shown(nameOf(role)), roleName(role) + "…", keys, [=] {
                askForFolder(window, "Add a folder: " + roleName(role),
                             [state, role](const auto& folder) { state->addFolder(folder, role); });
            })->setToolTip(plainToolTip(roleExplanation(role)));
        }
        addOwnFiles(menu);

        menu->addSeparator();
        commands_.openDemo = add(menu, "openDemo", "&Demo with the DeConf-C model", QKeySequence("Ctrl+D"),
                                 [state] { state->session().openDemo(demoArchive(), DemoModel::DeConf); });
        add(menu, "openPlainDemo", "Demo with its &plain twin", QKeySequence("Ctrl+Shift+D"),
            [state] { state->session().openDemo(demoArchive(), DemoModel::Plain); });
    }

    void addOwnFiles(QMenu* menu) {
        QMainWindow* window = window_;
        SharedState* state = state_;
        add(menu, "addDataset", "Add data&set…", {}, [=] {
            askForFolder(window, "Add a folder with train, val and test",
                         [state](const auto& folder) { openAll(*state, {folder}, std::nullopt); });
        });
        add(menu, "addImages", "Add &images…", QKeySequence("Ctrl+I"), [=] {
            askForFiles(window, "Add images to judge",
                        "Images (*.jpg *.jpeg *.png *.webp *.tif *.tiff *.bmp *.gif *.avif)",
                        [state](Paths files) { state->addFiles(std::move(files), Role::Audit); });
        });
        add(menu, "openLabels", "Open &labels…", {}, [=] {
            askForFile(window, "Open labels", "Label files (*.csv *.tsv *.txt *.json)",
                       [state](const auto& file) { state->session().openLabels(file); });
        });
        add(
            menu, "resetLabels", "&Reset labels", {}, [state] { state->session().openLabels({}); },
            std::not_fn(isEmpty))
            ->setToolTip("Go back to sub-folders, with no label file and no accepted mapping.");
    }

    void addLeaving(QMenu* menu) {
        QMainWindow* window = window_;
        SharedState* state = state_;
        const auto exportAs = [=](Export what) { return [=] { askAndExport(window, state, what); }; };
        menu->addSeparator();
        menu->setToolTipsVisible(true);
        QAction* threshold = add(menu, "exportThreshold", "Export &threshold…", QKeySequence("Ctrl+Shift+T"),
                                 exportAs(Export::Threshold));
        threshold->setIconText("Export threshold");
        const auto explain = [=] {
            const QString obstacle = whyNoThresholdExport(*state);
            threshold->setEnabled(obstacle.isEmpty());
            threshold->setToolTip(plainToolTip(
                obstacle.isEmpty() ? "Write a file with all that it takes to give these verdicts elsewhere."
                                   : obstacle));
        };
        QObject::connect(state, &SharedState::verdictsChanged, threshold, explain);
        QObject::connect(state, &SharedState::progressChanged, threshold, explain);
        explain();
        commands_.exportThreshold = threshold;
        add(menu, "exportCsv", "&Export images as CSV…", QKeySequence("Ctrl+E"), exportAs(Export::Csv),
            hasResults);
        add(menu, "exportJson", "Export figures as &JSON…", QKeySequence("Ctrl+Shift+E"),
            exportAs(Export::Json),
            [](const Snapshot& snapshot) { return hasResults(snapshot) || hasBoxes(snapshot); });
        add(menu, "exportBoxes", "Export boxes as CSV…", {}, exportAs(Export::Boxes), hasBoxes);
        add(menu, "exportCoco", "Export boxes as COCO results…", {}, exportAs(Export::CocoResults), hasBoxes);
        add(menu, "exportReport", "Export audit report…", {}, exportAs(Export::Report), hasResults);
        add(menu, "exportKept", "Export list of kept files…", {}, exportAs(Export::Kept), hasResults);
        add(menu, "exportCleanCopy", "Export cleaned cop&y…", {}, exportAs(Export::CleanCopy), hasResults);
        menu->addSeparator();
        add(
            menu, "closeAll", "&Close all", QKeySequence("Ctrl+W"), [state] { state->session().clear(); },
            std::not_fn(isEmpty));
        add(menu, "quit", "&Quit", QKeySequence("Ctrl+Q"), [window] { window->close(); });
    }

    void addModel(QMenu* menu) {
        QMainWindow* window = window_;
        SharedState* state = state_;
        commands_.modelSettings = add(
            menu, "modelSettings", "Preprocessing and &device…", QKeySequence("Ctrl+,"),
            [=] { showDialog(new ModelSettingsDialog(*state, window)); }, hasModel);
        commands_.modelSettings->setIconText("Settings…");
        commands_.modelSettings->setToolTip(
            "Edit how pictures are prepared for the model, and where it runs.");
        QAction* head = add(menu, "fitHead", "Fit a &head on the labels", {}, {}, hasModel);
        head->setCheckable(true);
        QObject::connect(head, &QAction::triggered, state,
                         [state](bool fitted) { state->session().chooseHead(fitted); });
        QObject::connect(state, &SharedState::progressChanged, head,
                         [=] { head->setChecked(wantsHead(*state->snapshot())); });
        commands_.snap = add(
            menu, "snap", "&Snap threshold to TPR95", QKeySequence("Ctrl+T"),
            [state] { state->snapToTpr95(); },
            [](const Snapshot& snapshot) { return !snapshot.rule && tpr95Threshold(snapshot); });
        commands_.snap->setIconText("Snap to TPR95");
        commands_.snap->setToolTip("Move the threshold to where TNR@TPR95 is measured.");

        menu->addSeparator();
        addTrainingCommands(*menu, *window, *state);
        menu->addSeparator();
        using enum Activity;
        commands_.pause = add(
            menu, "pause", "&Pause", QKeySequence("Ctrl+P"), [state] { state->session().pause(); },
            activityIn({Scoring, Analysing}));
        commands_.resume = add(
            menu, "resume", "&Resume", QKeySequence("Ctrl+R"), [state] { state->session().resume(); },
            activityIn({Paused, Cancelled}));
        commands_.cancel = add(
            menu, "cancel", "&Cancel", QKeySequence("Ctrl+."), [state] { state->session().cancel(); },
            activityIn({LoadingModel, Scanning, Scoring, Analysing, Paused}));
        commands_.cancel->setToolTip("Stop, and keep what is scored.");
    }

    void addView(QMenu* menu) {
        SharedState* state = state_;
        commands_.tabs = menu->addMenu("&Go to");
        menu->addSeparator();
        commands_.asGrid = add(menu, "asGrid", "G&rid", QKeySequence("Ctrl+G"), {});
        commands_.asTable = add(menu, "asTable", "&Table", QKeySequence("Ctrl+L"), {});
        makeExclusive({commands_.asGrid, commands_.asTable}, 0);
        menu->addSeparator();
        add(menu, "clearFilter", "&Clear the filter", Qt::Key_Escape, [state] { state->setFilter({}); });
        commands_.problems = add(menu, "problems", "&Problems", QKeySequence("Ctrl+Shift+M"), {},
                                 [](const Snapshot& snapshot) {
                                     const SetCounts counts = totalCounts(snapshot);
                                     return counts.failed + counts.skipped > 0;
                                 });

        menu->addSeparator();
        QMenu* themes = menu->addMenu("T&heme");
        for (const auto& [appearance, title] : {std::pair{Appearance::System, "System"},
                                                {Appearance::Light, "Light"},
                                                {Appearance::Dark, "Dark"}}) {
            add(themes, QString("theme") + title, QString("&") + title, {},
                [chosen = appearance] { Theme::instance().choose(chosen); });
        }
        makeExclusive(themes->actions(), static_cast<qsizetype>(Theme::instance().appearance()));
    }

    QMainWindow* window_;
    SharedState* state_;
    Commands commands_;
};

} // namespace

Commands installMenus(QMainWindow& window, SharedState& state) {
    return MenuBuilder(window, state).build();
}

} // namespace oodscope
