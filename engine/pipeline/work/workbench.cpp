#include "pipeline/work/workbench.h"

#include "core/error.h"
#include "core/precision_trial.h"
#include "formats/coco/coco_file.h"
#include "score/registry.h"

#include <utility>

namespace oodscope {

namespace {

/// Nothing is ruled out yet.
void describeWithoutModel(Snapshot& snapshot) {
    snapshot.scores.clear();
    for (const ScoreMethod* method : scoreRegistry()) {
        snapshot.scores.push_back(describe(*method));
    }
    snapshot.activeScore = 0;
    snapshot.scores.front().isReady = true;
}

} // namespace

Workbench::Workbench(std::function<void()> announce, std::function<void()> wake)
    : announce_(std::move(announce)), wake_(std::move(wake)) {}

// Halting puts what is finished in the cache, so that closing in mid-run loses no work.
Workbench::~Workbench() {
    attempt(&Workbench::halt);
}

void Workbench::openModel(ModelRequest request, const std::stop_token& stop) {
    throwIfStopped(stop);
    beginSlowStep(Activity::LoadingModel, request.path);
    const CocoKind kind = cocoKindOf(request.path);
    if (kind == CocoKind::Results) {
        openResults(request.path, stop);
        return;
    }
    if (kind == CocoKind::Annotations) {
        throw InputError(request.path.filename().string() +
                         " holds COCO annotations. Give it as the labels, beside a detector or its results.");
    }
    halt();
    const auto showDownload = [this](const std::string& line) {
        slowStep_->subject = line;
        announce_();
    };
    auto run = std::make_unique<Run>(std::move(request), stop, showDownload);
    const bool isNewFormat = !run_ || run_->request().precision.format != run->request().precision.format;
    if (const std::string obstacle = run->obstacleToPrecision(); isNewFormat && !obstacle.empty()) {
        throw InputError(obstacle);
    }
    if (!missing_.run || missing_.run->hash != run->info().hash) {
        replaceRun(std::move(run));
        return;
    }
    // The workspace's model has turned up elsewhere, and gets its settings back.
    Setup stored = missing_;
    stored.run->model = std::exchange(run, nullptr)->info().path;
    restoreModel(*stored.run, stop);
    restoreChoices(stored, stop);
}

void Workbench::replaceRun(std::unique_ptr<Run> run) {
    const bool inputChanges = run_ && run_->info().preprocessing != run->info().preprocessing;
    const bool isOtherModel = !run_ || run_->ownInfo().hash != run->info().hash;
    board_.reset();
    headJob_.reset();
    wantsHead_ &= !isOtherModel;
    missing_.run.reset();
    missing_.resultsFile.clear();
    boxes_.results.reset();
    // A rule and a temperature belong to one model. Another device or other class names leave it the same.
    if (isOtherModel || inputChanges) {
        choices_.rule.reset();
        state_.temperature = {};
    }
    if (run_ && keyOf(run_->ownInfo().precision) != keyOf(run->info().precision)) {
        choices_.rule.reset();
    }
    if (isOtherModel || run_->classes() != run->classes()) {
        labelMapping_.clear();
    }
    run_ = std::move(run);
    checkedOn_.clear();
    triedOn_.reset();
    if (demo_ && !demo_->holds(run_->request().path)) {
        removeDemoSets();
    }
    if (!choices_.rule && !wantsHead_ && !whyModelCannot(choices_.chosen, *run_).empty()) {
        choices_.chosen = 0;
    }
    if (inputChanges) {
        remakeStandIns();
    }
    for (SetResults& set : sets_) {
        set.restart();
    }
    relabel();
    board_.emplace(*run_, sets_, choices_, scales_, wake_);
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

void Workbench::unpackDemo(std::span<const std::byte> archive) {
    if (!demo_) {
        beginSlowStep(Activity::LoadingModel, "the demo");
        demo_.emplace(archive);
    }
}

void Workbench::openDemo(std::span<const std::byte> archive, DemoModel model, const std::stop_token& stop) {
    unpackDemo(archive);
    openModel({.path = demo_->model(model), .useCache = false}, stop);
    const auto demoSets = demo_->sets();
    if (!std::ranges::all_of(demoSets, [&](const auto& set) { return sets_.holds(set.first); })) {
        sets_.clear();
        startOtherWork();
        openLabels({});
        for (const auto& [folder, role] : demoSets) {
            addSet(folder, role, {});
        }
    }
}

void Workbench::addSet(const std::filesystem::path& folder, Role role, const std::stop_token& stop) {
    throwIfStopped(stop);
    beginSlowStep(Activity::Scanning, folder);

    if (!findMissingSetsIn(folder, stop)) {
        // This also halts the job, and the next one mixes the new images in with those that still wait.
        setRole(sets_.add(folder, role, stop), role);
    }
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

void Workbench::splitSet(const FitSplit& split) {
    halt();
    const SetResults* set = sets_.find(split.set);
    const bool isOwn = set != nullptr && !isDemoSet(set->view());
    sets_.split(split);
    if (isOwn) {
        removeDemoSets();
    }
    relabel();
}

void Workbench::holdOut(const HoldOut& choice) {
    halt();
    sets_.holdOut(choice);
    relabel();
}

void Workbench::addStandIn(StandIn kind, const std::stop_token& stop) {
    if (!run_) {
        throw InputError("Open a model first: stand-ins are made at its input size.");
    }
    beginSlowStep(Activity::Scanning, "the stand-ins");
    halt();
    makeStandIn(kind, stop);
    relabel();
    startAfterCancel();
}

void Workbench::makeStandIn(StandIn kind, const std::stop_token& stop) {
    sets_.addStandIn(kind, run_->info().preprocessing, stop);
    standIns_.emplace(std::prev(sets_.end())->view().id, kind);
}

// Noise that is resized is smoothed, and is no longer the noise that its name says.
void Workbench::remakeStandIns() {
    for (const auto& [id, kind] : std::exchange(standIns_, {})) {
        if (sets_.find(id) != nullptr) {
            sets_.removeWhere([&](const SetView& set) { return set.id == id; });
            attempt([&](Workbench& bench) { bench.makeStandIn(kind, {}); });
        }
    }
}

void Workbench::mirrorSets(const Snapshot& source) {
    halt();
    // The board knows sets by their ids, which the source may use for other images.
    const bool reusesAnId = std::ranges::any_of(source.sets, [&](const SetView& set) {
        const SetResults* own = sets_.find(set.id);
        return own != nullptr && own->view().images != set.images;
    });
    sets_.mirror(source.sets);
    relabel();
    if (reusesAnId && run_) {
        board_.emplace(*run_, sets_, choices_, scales_, wake_);
    }
    mirrorLabels(source);
}

void Workbench::dropRun() {
    halt();
    board_.reset();
    headJob_.reset();
    run_.reset();
    choices_.rule.reset();
    state_.temperature = {};
}

void Workbench::clear() {
    dropRun();
    boxes_ = {};
    sets_.clear();
    startOtherWork();
    held_.reset();
    openLabels({});
}

void Workbench::hold(std::optional<Activity> reason) {
    held_ = reason;
    if (held_) {
        halt();
        headJob_.reset();
    }
    if (held_ && board_) {
        board_->halt();
    }
    // Otherwise the next choice of a score would set the model running again.
    if (held_ == Activity::Cancelled) {
        std::erase_if(choices_.requested, [](std::size_t score) {
            return scoreRegistry()[score]->kind() == ScoreKind::Perturbing;
        });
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

void Workbench::advance(const std::stop_token& stop) {
    if (const SetView* set = held_ ? nullptr : setAwaitingCheck()) {
        checkGuess(*set, stop);
    }
    if (!held_ && awaitsTrial()) {
        tryPrecision(stop);
    }
    if (isScoring()) {
        runModel();
    }
    refreshScores();
    if (awaitsHead() && !held_) {
        workOnHead();
    }
    if (board_ && !held_ && !awaitsHead()) {
        changed_ |= board_->recallFits();
        // A job gives values only to the images that it finds, and this thread would be left the rest.
        if (!isReadingCache()) {
            board_->work([this] { return snapshot(); });
        }
    }
}

void Workbench::runModel() {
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
    refreshScores();
    if (std::exchange(changed_, false)) {
        ++state_.revision;
        state_.model = run_ ? std::optional(run_->info()) : std::nullopt;
        state_.runnable = run_ ? run_->runnable() : nullptr;
        if (!classNote_.empty()) {
            state_.model->notes.push_back(classNote_);
        }
        state_.outputs = run_ ? run_->outputs().share() : std::vector<OutputChunk>();
        if (board_) {
            board_->describe(state_);
        } else {
            describeWithoutModel(state_);
        }
        state_.chosenScore = choices_.chosen;
        state_.scoreSettings = choices_.settings;
        state_.rule = choices_.rule;
        state_.isHeadFitted = run_ && run_->head() != nullptr;
        state_.setup = std::make_shared<const Setup>(setup());
        sets_.publish(state_);
        idCopies_.leaveOut(state_);
        describeBoxes();
        if (wantsHead_) {
            state_.labelOffer.reset();
        }
        if (const auto kept = board_ ? run_->keptResults(sets_) : std::nullopt) {
            keeper_.offer(*kept, state_, referenceRoleOf(*run_, sets_));
        }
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
    if (board_ && board_->refresh()) {
        changed_ = true;
    }
    isRereadingAnnounced_ = false;
}

void Workbench::relabel() {
    changed_ = true;
    sets_.matchLabelFile();
    dropOutdatedHead();
    if (!run_) {
        state_.classNames.reset();
        classNote_.clear();
        return;
    }
    const FittedHead* head = run_->head();
    Labelling labelling = head != nullptr
                              ? Labelling{head->plan.classes, head->plan.labels, {}}
                              : matchLabels(run_->info().layout.isDetector() ? ClassList() : classes(),
                                            run_->info().layout.classes, sets_.labelNames(), labelMapping_);
    state_.classNames = std::make_shared<const std::vector<std::string>>(std::move(labelling.classNames));
    classNote_ = std::move(labelling.note);
    auto labels = labelling.sets.begin();
    for (SetResults& set : sets_) {
        set.setLabels(std::move(*labels++), state_.bins);
        set.setTemperature(state_.temperature.value);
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
    if (progress.activity == Activity::Idle && awaitsHead()) {
        progress = {.activity = held_.value_or(Activity::Analysing),
                    .subject = "the head",
                    .analysed = headJob_ ? headJob_->progress() : 0};
    }
    if (progress.activity == Activity::Idle && board_ && board_->hasWork()) {
        progress.activity = held_.value_or(Activity::Analysing);
        board_->report(progress);
    }
    progress.done = totals.scored + totals.failed;
    progress.total = progress.done + totals.waiting;
    if (run_) {
        run_->report(progress);
    }
    return progress;
}

} // namespace oodscope
