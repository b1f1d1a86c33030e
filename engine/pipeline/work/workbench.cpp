#include "pipeline/work/workbench.h"

#include "core/error.h"
#include "score/registry.h"

#include <utility>

namespace oodscope {

Workbench::Workbench(std::function<void()> announce, std::function<void()> wake)
    : announce_(std::move(announce)), wake_(std::move(wake)) {
    refreshScores();
}

// Halting puts what is finished in the cache, so that closing in mid-run loses no work.
Workbench::~Workbench() {
    attempt(&Workbench::halt);
}

void Workbench::openModel(ModelRequest request, const std::stop_token& stop) {
    throwIfStopped(stop);
    beginSlowStep(Activity::LoadingModel, request.path);
    halt();
    run_ = std::make_unique<Run>(std::move(request), stop);
    if (demo_ && !demo_->holds(run_->request().path)) {
        removeDemoSets();
    }
    refreshScores();
    for (SetResults& set : sets_) {
        set.restart(state_.scores, state_.activeScore);
    }
    relabel();
    startAfterCancel();
}

void Workbench::reviseModel(const std::function<void(ModelRequest&)>& edit, const std::stop_token& stop) {
    if (!run_) {
        throw InputError("Open a model first.");
    }
    ModelRequest request = run_->request();
    edit(request);
    openModel(std::move(request), stop);
}

void Workbench::openDemo(std::span<const std::byte> archive, DemoModel model, const std::stop_token& stop) {
    if (!demo_) {
        beginSlowStep(Activity::LoadingModel, "the demo");
        demo_.emplace(archive);
    }
    openModel({.path = demo_->model(model), .useCache = false}, stop);
    const auto demoSets = demo_->sets();
    if (!std::ranges::all_of(demoSets, [&](const auto& set) { return sets_.holds(set.first); })) {
        sets_.clear();
        for (const auto& [folder, role] : demoSets) {
            addSet(folder, role, {});
        }
    }
}

void Workbench::addSet(const std::filesystem::path& folder, Role role, const std::stop_token& stop) {
    throwIfStopped(stop);
    beginSlowStep(Activity::Scanning, folder);
    SetResults& set = sets_.add(folder, role, stop);
    set.restart(state_.scores, state_.activeScore);
    // This also halts the job, and the next one mixes the new images in with those that still wait.
    setRole(set.view().id, role);
    startAfterCancel();
}

void Workbench::setRole(SetId id, Role role) {
    if (SetResults* set = sets_.find(id)) {
        halt();
        set->setRole(role);
        if (role == Role::Id && !isDemoSet(set->view())) {
            removeDemoSets();
        }
        relabel();
    }
}

void Workbench::removeSet(SetId id) {
    halt();
    sets_.removeWhere([id](const SetView& set) { return set.id == id; });
    relabel();
}

void Workbench::clear() {
    halt();
    run_.reset();
    sets_.clear();
    held_.reset();
    refreshScores();
    relabel();
}

void Workbench::chooseScore(const std::string& id) {
    const std::size_t score = indexOfScore(id);
    if (const std::string& reason = state_.scores[score].unavailable; !reason.empty()) {
        throw InputError("The score " + id + " is not available. " + reason);
    }
    state_.activeScore = score;
    for (SetResults& set : sets_) {
        set.setActiveScore(score);
    }
    changed_ = true;
}

void Workbench::chooseBins(int bins) {
    if (bins < 1 || bins > Snapshot::mostBins) {
        throw InputError("The number of bins must be from 1 to " + std::to_string(Snapshot::mostBins) + ".");
    }
    state_.bins = bins;
    relabel();
}

void Workbench::hold(std::optional<Activity> reason) {
    held_ = reason;
    if (held_) {
        halt();
    }
}

void Workbench::attempt(const std::function<void(Workbench&)>& request) {
    try {
        request(*this);
    } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): whoever cancelled needs no message.
    } catch (const InputError& error) {
        state_.refusals.push_back({error.what()});
    } catch (const std::exception& error) {
        state_.refusals.push_back({.message = error.what(), .causedByInput = false});
    }
    slowStep_.reset();
}

void Workbench::advance() {
    if (!isScoring()) {
        return;
    }
    const std::size_t waiting = sets_.totals().waiting;
    try {
        run_->advance(sets_, wake_);
        // The last results may come in just before their threads end.
        if (!isScoring()) {
            halt();
        }
        changed_ = changed_ || sets_.totals().waiting != waiting;
    } catch (const DeviceOutOfMemory&) {
        held_ = Activity::Cancelled; // It stays so only if the CPU fails too.
        reviseModel([](ModelRequest& request) { request.device = {DeviceChoice::Kind::Cpu}; }, {});
        run_->addNote("The model runs on the CPU, because the GPU ran out of memory.");
    } catch (const std::exception& error) {
        hold(Activity::Cancelled);
        throw std::runtime_error(std::string("Scoring stopped, because the model failed: ") + error.what());
    }
}

bool Workbench::isScoring() const {
    return run_ && !held_ && sets_.totals().waiting > 0;
}

Snapshot Workbench::snapshot() {
    if (std::exchange(changed_, false)) {
        ++state_.revision;
        state_.model = run_ ? std::optional(run_->info()) : std::nullopt;
        if (!classNote_.empty()) {
            state_.model->notes.push_back(classNote_);
        }
        state_.outputs = run_ ? run_->outputs().share() : std::vector<OutputChunk>();
        sets_.publish(state_);
    }
    state_.progress = progress();
    return state_;
}

void Workbench::beginSlowStep(Activity activity, const std::filesystem::path& subject) {
    slowStep_ = {.activity = activity,
                 .subject = (subject.has_filename() ? subject : subject.parent_path()).filename().string()};
    announce_();
}

void Workbench::halt() {
    if (run_) {
        run_->halt(sets_);
    }
    changed_ = true;
}

// The demo is open at first launch. Its images must never count towards the threshold of someone's own work.
void Workbench::removeDemoSets() {
    sets_.removeWhere([this](const SetView& set) { return isDemoSet(set); });
}

bool Workbench::isDemoSet(const SetView& set) const {
    return demo_ && demo_->holds(set.images->root);
}

void Workbench::refreshScores() {
    state_.scores = describeScores(run_ ? &run_->info() : nullptr);
    if (!state_.scores[state_.activeScore].unavailable.empty()) {
        state_.activeScore = 0;
    }
}

void Workbench::relabel() {
    changed_ = true;
    if (!run_) {
        state_.classNames.reset();
        classNote_.clear();
        return;
    }
    Labelling labelling = labelFolders(run_->classes(), run_->info().layout.classes, sets_.folderNames());
    state_.classNames = std::make_shared<const std::vector<std::string>>(std::move(labelling.classNames));
    classNote_ = std::move(labelling.note);
    auto labels = labelling.sets.begin();
    for (SetResults& set : sets_) {
        set.setLabels(std::move(*labels++), state_.bins, run_->outputs());
    }
}

void Workbench::startAfterCancel() {
    if (held_ == Activity::Cancelled) {
        held_.reset();
    }
}

Progress Workbench::progress() const {
    const SetCounts totals = sets_.totals();
    Progress progress = slowStep_.value_or(Progress{});
    if (!slowStep_ && run_ && totals.waiting > 0) {
        progress.activity = held_.value_or(Activity::Scoring);
    }
    progress.done = totals.scored + totals.failed;
    progress.total = progress.done + totals.waiting;
    if (run_) {
        run_->report(progress);
    }
    return progress;
}

} // namespace oodscope
