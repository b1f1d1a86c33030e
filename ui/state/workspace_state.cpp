#include "ui/state/workspace_state.h"

#include "pipeline/stored_cut.h"
#include "pipeline/workspace.h"
#include "resources/demo.h"
#include "ui/common/wording.h"
#include "ui/state/shared_state.h"
#include "ui/workspace/recent.h"

#include <QDateTime>

namespace oodscope {

namespace fs = std::filesystem;

struct WorkspaceState::Desk {
    std::unique_ptr<Workspace> workspace;
    std::optional<Setup> saved;
    std::vector<MarkEdits> undoing;
    std::vector<MarkEdits> redoing;

    bool isUnnamed() const {
        return workspace && workspace->file().parent_path() == unnamedWorkspaceFolder();
    }

    void save(const Setup& setup) {
        if (workspace && saved != setup) {
            workspace->save(setup);
            saved = setup;
        }
    }

    void moveTo(const fs::path& file, const Setup& setup) {
        auto next = std::make_unique<Workspace>(file, Workspace::Mode::OpenOrCreate);
        next->takeOver(setup);
        std::error_code ignored;
        if (workspace && !fs::equivalent(workspace->file(), file, ignored)) {
            const std::shared_ptr<const Marks> marks = workspace->marks();
            next->edit({marks->begin(), marks->end()});
            if (isUnnamed()) {
                fs::remove(workspace->file(), ignored);
            }
        }
        workspace = std::move(next);
        saved = setup;
        noteRecentWorkspace(file);
    }

    void startUnnamed(const Setup& setup) {
        fs::create_directories(unnamedWorkspaceFolder());
        const std::string name =
            QDateTime::currentDateTime().toString("'Review of' yyyy-MM-dd HH.mm.ss").toStdString();
        fs::path file = unnamedWorkspaceFolder() / (name + std::string(workspaceExtension));
        for (int number = 2; fs::exists(file); ++number) {
            file.replace_filename(name + " (" + std::to_string(number) + ")" +
                                  std::string(workspaceExtension));
        }
        moveTo(file, setup);
    }

    void step(std::vector<MarkEdits>& from, std::vector<MarkEdits>& to) const {
        if (!from.empty()) {
            to.push_back(workspace->edit(from.back()));
            from.pop_back();
        }
    }
};

WorkspaceState::WorkspaceState(SharedState& state)
    : state_(state), desk_(std::make_shared<Desk>()), setup_(state.snapshot()->setup) {
    thread_.setMaxThreadCount(1);
    saving_.setSingleShot(true);
    saving_.setInterval(500);
    connect(&saving_, &QTimer::timeout, this, &WorkspaceState::saveSetup);
    connect(&looking_, &QTimer::timeout, this, [this] {
        if (!file().empty() && !isBusy()) {
            post({}, [](Desk&) {});
        }
    });
    looking_.start(1000);
    connect(&state, &SharedState::verdictsChanged, this, &WorkspaceState::follow);
    connect(&state, &SharedState::progressChanged, this, [this] {
        const SnapshotPtr now = state_.snapshot();
        if (awaitsScores_ && now->progress.activity == Activity::Idle && now->model &&
            !lacksReference(*now->setup, now->model->layout)) {
            awaitsScores_ = false;
            state_.aimFor(hasSameScale(*opened_, *now->setup, now->model->layout) ? ThresholdGoal(goal_)
                                                                                  : ThresholdGoal());
        }
    });
}

WorkspaceState::~WorkspaceState() {
    saveSetup();
}

void WorkspaceState::follow() {
    const std::shared_ptr<const Setup> now = state_.snapshot()->setup;
    const std::optional<ModelInfo>& model = state_.snapshot()->model;
    if (now->identity == setup_->identity) {
        // Whoever changes the scale or the goal meanwhile has given the stored cut up.
        awaitsScores_ = awaitsScores_ && state_.setting().goal() == ThresholdGoal() &&
                        (now == setup_ || !model || hasSameScale(*opened_, *now, model->layout));
        setup_ = now;
        goal_ = awaitsScores_ ? goal_ : state_.setting().goal();
        hasOwnGoal_ = !state_.snapshot()->rule && goal_ != ThresholdGoal();
        saving_.start();
        return;
    }
    saveSetup();
    setup_ = now;
    hasOwnGoal_ = false;
    see({});
    const auto opened = opening_.extract(now->identity);
    desk_ = opened ? opened.mapped().first : std::make_shared<Desk>();
    opened_ = opened ? opened.mapped().second : nullptr;
    // A threshold file's cut comes with the file, and means nothing without it.
    goal_ = !opened_                         ? state_.setting().goal()
            : opened_->thresholdFile.empty() ? opened_->goal
                                             : ThresholdGoal();
    awaitsScores_ = opened && std::holds_alternative<FixedCut>(goal_);
    if (opened) {
        post("Its marks cannot be read.", [](Desk&) {});
        state_.aimFor(awaitsScores_ ? ThresholdGoal() : ThresholdGoal(goal_));
    }
}

void WorkspaceState::post(const QString& failure, std::function<void(Desk&)> task) {
    ++tasks_;
    thread_.start([this, failure, task = std::move(task), desk = desk_] {
        std::optional<Seen> seen;
        QString reason;
        try {
            task(*desk);
            if (desk->workspace) {
                seen = {desk->workspace->file(), desk->isUnnamed(), desk->workspace->marks(),
                        !desk->undoing.empty(), !desk->redoing.empty()};
            }
        } catch (const std::exception& error) {
            reason = shown(error.what());
        }
        QMetaObject::invokeMethod(this, [=, this] {
            --tasks_;
            if (seen && desk == desk_) {
                see(*seen);
            } else if (!reason.isEmpty() && !failure.isEmpty()) {
                state_.warn(failure + ' ' + reason);
            }
        });
    });
}

void WorkspaceState::see(Seen seen) {
    const Seen before = std::exchange(seen_, std::move(seen));
    if (before.marks != seen_.marks) {
        emit marksChanged();
    }
    if (before.file != seen_.file) {
        emit fileChanged();
    }
}

void WorkspaceState::saveSetup() {
    saving_.stop();
    post("The settings were not saved.", [setup = withGoal()](Desk& desk) { desk.save(setup); });
}

Setup WorkspaceState::withGoal() const {
    Setup setup = *setup_;
    setup.goal = goal_;
    // A goal that was set in place of a missing threshold file replaces it.
    if (hasOwnGoal_) {
        setup.thresholdFile.clear();
    }
    return setup;
}

void WorkspaceState::open(const fs::path& file) {
    saveSetup();
    post("The workspace was not opened.", [this, file = fs::absolute(file)](Desk&) {
        const auto desk = std::make_shared<Desk>();
        desk->workspace = std::make_unique<Workspace>(file, Workspace::Mode::Open);
        const auto setup = std::make_shared<const Setup>(desk->workspace->setup());
        noteRecentWorkspace(file);
        QMetaObject::invokeMethod(this, [this, desk, setup] {
            opening_[setup->identity] = {desk, setup};
            state_.session().restore(setup, demoArchive());
        });
    });
}

void WorkspaceState::saveAs(const fs::path& file) {
    post("The workspace was not saved.",
         [file = fs::absolute(file), setup = withGoal()](Desk& desk) { desk.moveTo(file, setup); });
}

void WorkspaceState::mark(std::function<MarkEdits()> edits) {
    post("The mark was not saved.", [makeEdits = std::move(edits), setup = withGoal()](Desk& desk) {
        const MarkEdits made = makeEdits();
        if (made.empty()) {
            return;
        }
        if (!desk.workspace) {
            desk.startUnnamed(setup);
        }
        desk.save(setup); // A mark is of no use without its set.
        desk.undoing.push_back(desk.workspace->edit(made));
        desk.redoing.clear();
    });
}

void WorkspaceState::undo() {
    post("Nothing was undone.", [](Desk& desk) { desk.step(desk.undoing, desk.redoing); });
}

void WorkspaceState::redo() {
    post("Nothing was redone.", [](Desk& desk) { desk.step(desk.redoing, desk.undoing); });
}

} // namespace oodscope
