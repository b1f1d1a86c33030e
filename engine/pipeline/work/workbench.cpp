// How a Workbench does its work in slices, and publishes it. The requests are in the workbench_*.cpp files.
#include "pipeline/work/workbench.h"

#include "core/error.h"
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

void Workbench::refreshScores() {
    if (board_ && board_->refresh()) {
        changed_ = true;
    }
    isRereadingAnnounced_ = false;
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
