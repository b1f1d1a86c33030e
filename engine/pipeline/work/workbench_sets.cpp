// The requests to a Workbench that bring, change or drop sets, those of the demo included.
#include "core/error.h"
#include "pipeline/work/workbench.h"

#include <utility>

namespace oodscope {

void Workbench::addSet(const std::filesystem::path& folder, Role role, const std::stop_token& stop) {
    throwIfStopped(stop);
    beginSlowStep(Activity::Scanning, folder);

    if (!findMissingSetsIn(folder, stop)) {
        // This also halts the job, and the next one mixes the new images in with those that still wait.
        setRole(sets_.add(folder, role, stop), role);
    }
    startAfterCancel();
}

void Workbench::addFiles(const std::vector<std::filesystem::path>& files, Role role,
                         const std::stop_token& stop) {
    throwIfStopped(stop);
    beginSlowStep(Activity::Scanning, "the files");
    setRole(sets_.addFiles(files, role, stop), role);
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

// The demo is open at first launch. Its images must never count towards the threshold of someone's own work.
void Workbench::removeDemoSets() {
    sets_.removeWhere([this](const SetView& set) { return isDemoSet(set); });
}

bool Workbench::isDemoSet(const SetView& set) const {
    return demo_ && demo_->holds(set.images->root);
}

} // namespace oodscope
