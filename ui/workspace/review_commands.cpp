#include "ui/workspace/review_commands.h"

#include "ui/audit/marking.h"
#include "ui/common/wording.h"
#include "ui/opening/file_dialogs.h"
#include "ui/state/readings.h"
#include "ui/state/workspace_state.h"
#include "ui/workspace/recent.h"

#include <QMainWindow>
#include <QMenu>
#include <QStatusBar>

namespace oodscope {
namespace {

QAction* add(QMenu& menu, const QString& objectName, const QString& text, const QList<QKeySequence>& keys,
             std::function<void()> run) {
    QAction* action = menu.addAction(text, &menu, std::move(run));
    action->setObjectName(objectName);
    action->setShortcuts(keys);
    return action;
}

} // namespace

void addWorkspaceCommands(QMenu& menu, QMainWindow& window, SharedState& state) {
    WorkspaceState* workspace = &state.workspace();
    add(menu, "openWorkspace", "Open &workspace…", {QKeySequence("Ctrl+Shift+W")}, [&window, workspace] {
        askForFile(&window, "Open a workspace", "Workspaces (*.oodscope)",
                   [workspace](const auto& file) { workspace->open(file); });
    });
    QMenu* recent = menu.addMenu("Recent wor&kspaces");
    QObject::connect(&menu, &QMenu::aboutToShow, recent, [recent, workspace] {
        recent->clear();
        for (const std::filesystem::path& file : recentWorkspaces()) {
            recent->addAction(withoutMnemonics(shownName(file.stem())), workspace,
                              [workspace, file] { workspace->open(file); });
        }
        recent->setEnabled(!recent->isEmpty());
    });
    QAction* save =
        add(menu, "saveWorkspace", "Sa&ve workspace as…", {QKeySequence::Save}, [&window, workspace] {
            askWhereToSave(&window, "Save the workspace", "review.oodscope",
                           [workspace](const auto& file) { workspace->saveAs(file); });
        });
    QAction* forget = add(menu, "forgetMissing", "Forget the &missing sets", {},
                          [&state] { state.session().forgetMissingSets(); });
    const auto enable = [=, &state] {
        save->setEnabled(!isEmpty(*state.snapshot()));
        forget->setVisible(state.snapshot()->setup->missingSets > 0);
    };
    QObject::connect(&state, &SharedState::resultsChanged, save, enable);
    enable();
    QObject::connect(workspace, &WorkspaceState::fileChanged, &window, [&window, workspace] {
        if (!workspace->file().empty()) {
            window.statusBar()->showMessage(workspace->isUnnamed()
                                                ? "Marks are saved as you make them, and are under File, "
                                                  "Recent workspaces. Ctrl+S gives them a name."
                                                : "Marks and settings are saved in " +
                                                      shownName(workspace->file()) + " as you make them.",
                                            6000);
        }
    });
}

void addReviewCommands(QMenu& menu, QMainWindow& window, SharedState& state) {
    WorkspaceState* workspace = &state.workspace();
    QAction* undo = add(menu, "undo", "&Undo mark", {QKeySequence::Undo}, [workspace] { workspace->undo(); });
    QAction* redo = add(menu, "redo", "R&edo mark", {QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")},
                        [workspace] { workspace->redo(); });
    menu.addSeparator();
    add(menu, "selectAll", "Select &all images", {QKeySequence::SelectAll},
        [&state] { emit state.allImagesWanted(); });
    menu.addSeparator();
    const std::array marking{
        add(menu, "keep", "&Keep", {Qt::Key_K}, [&state] { markChosen(state, Mark{Decision::Keep}); }),
        add(menu, "drop", "&Drop", {Qt::Key_D, Qt::Key_Delete},
            [&state] { markChosen(state, Mark{Decision::Drop}); }),
        add(menu, "relabel", "&Relabel…", {Qt::Key_R}, [&] { askToRelabel(state, &window); }),
        add(menu, "takeSuggestion", "Take the &suggested label", {Qt::Key_S},
            [&state] { acceptSuggestions(state); }),
        add(menu, "unmark", "Remove the &mark", {Qt::Key_U}, [&state] { markChosen(state, std::nullopt); })};
    const auto enable = [=, &state] {
        undo->setEnabled(workspace->canUndo());
        redo->setEnabled(workspace->canRedo());
        for (QAction* action : marking) {
            action->setEnabled(!state.chosenImages().empty());
        }
    };
    QObject::connect(workspace, &WorkspaceState::marksChanged, undo, enable);
    QObject::connect(&state, &SharedState::chosenImagesChanged, undo, enable);
    enable();
}

} // namespace oodscope
