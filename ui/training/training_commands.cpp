#include "ui/training/training_commands.h"

#include "core/setup.h"
#include "ui/compare/compare_page.h"
#include "ui/compare/compare_state.h"
#include "ui/training/training_window.h"
#include "ui/work_area.h"

#include <QMainWindow>
#include <QMenu>

namespace oodscope {
namespace {

void showCompare(QMainWindow& window, const TrainingRequest& first, ModelRequest second) {
    dynamic_cast<ComparePage&>(*window.findChild<QWidget*>("comparePage"))
        .compareState()
        .compareOnceOpen(first.out, std::move(second));
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        if (auto* area = dynamic_cast<WorkArea*>(widget)) {
            area->showTab(first.recipe.head == HeadKind::CalDetr ? "Calibration" : "Compare");
        }
    }
}

void openTrained(QMainWindow& window, SharedState& state, const TrainingRun::State& run, OpenOn images) {
    const TrainingRequest& request = run.request;
    if (images == OpenOn::ItsOwnImages) {
        // Other work, or else it would be saved over the workspace that is open.
        auto setup = std::make_shared<Setup>(*run.result.setup);
        setup->identity = std::make_shared<char>();
        state.session().restore(std::move(setup), {});
    } else {
        state.session().openModel({.path = request.out, .device = request.device});
    }
    if (!run.result.baseline.empty()) {
        showCompare(window, request,
                    {run.result.baseline, request.preprocessing, request.classesFile, request.device});
    }
    window.raise();
    window.activateWindow();
}

} // namespace

void addTrainingCommands(QMenu& menu, QMainWindow& window, SharedState& state) {
    const auto show = [&window, &state] {
        auto* training = window.findChild<QWidget*>("trainingWindow", Qt::FindDirectChildrenOnly);
        if (training == nullptr) {
            const auto open = [&window, &state](const TrainingRun::State& run, OpenOn images) {
                // A child window stays in front of its parent, and would hide the result.
                window.findChild<QWidget*>("trainingWindow", Qt::FindDirectChildrenOnly)->hide();
                openTrained(window, state, run, images);
            };
            training = new TrainingWindow(state, open, &window);
        }
        training->showNormal();
        training->raise();
        training->activateWindow();
    };
    menu.addAction("&Train a model…", QKeySequence("Ctrl+Shift+N"), &window, show)->setObjectName("train");
}

} // namespace oodscope
