#include "ui/lab/lab_state.h"

#include "pipeline/lab/score_gradient.h"
#include "ui/state/readings.h"

namespace oodscope {
namespace {

/// The first readable image in the first of these roles that has one.
std::optional<ImageRef> firstImageAs(const Snapshot& snapshot, std::initializer_list<Role> roles) {
    for (const Role role : roles) {
        for (const SetView& set : snapshot.sets) {
            const std::vector<ImageState>& states = set.columns->state;
            const auto readable =
                std::ranges::find_if(states, [](ImageState state) { return state != ImageState::Failed; });
            if (set.role == role && readable != states.end()) {
                return ImageRef{set.id, static_cast<std::uint32_t>(readable - states.begin())};
            }
        }
    }
    return std::nullopt;
}

} // namespace

LabState::LabState(SharedState& shared, QObject* parent)
    : QObject(parent), shared_(shared), models_(shared, [this] { refresh(); }) {
    connect(&runner_, &LabRunner::answered, this, &LabState::readingsChanged);
    connect(&shared, &SharedState::resultsChanged, this, [this] {
        fillSlots();
        changeSettings();
    });
    connect(&shared, &SharedState::verdictsChanged, this, &LabState::refresh);
    connect(&shared, &SharedState::selectionChanged, this, [this] {
        if (const auto image = shared_.selection()) {
            put(gridSlot_, *image);
        }
    });
    fillSlots();
}

void LabState::setWatched(bool watched) {
    watched_ = watched;
    changeSettings();
}

void LabState::put(Slot slot, std::shared_ptr<const LabImage> image) {
    const bool isChosen = image != nullptr;
    slots_.at(static_cast<std::size_t>(slot)) = {std::move(image), std::nullopt, isChosen};
    fillSlots();
    changeSettings();
}

void LabState::put(Slot slot, ImageRef image) {
    slots_.at(static_cast<std::size_t>(slot)) = heldFrom(image, true);
    changeSettings();
}

void LabState::swapImages() {
    std::swap(slots_[0], slots_[1]);
    slots_[0].isChosen = slots_[1].isChosen = true;
    changeSettings();
}

void LabState::move(Knob knob, int position) {
    traced_ = knob;
    setEdits(edits_.with(knob, position));
}

void LabState::setEdits(const LabEdits& edits) {
    edits_ = edits;
    changeSettings();
}

void LabState::traceAlong(Knob knob) {
    traced_ = knob;
    changeSettings();
}

void LabState::choosePlot(LabPlot plot) {
    plot_ = plot;
    changeSettings();
}

void LabState::showSaliency(bool shows) {
    showsSaliency_ = shows;
    changeSettings();
}

const LabReading* LabState::reading(std::size_t model) const {
    const std::vector<LabReading>& readings = runner_.answer().readings;
    return model < readings.size() ? &readings[model] : nullptr;
}

Verdict LabState::verdictOf(std::size_t model, const Snapshot& source, const LabReading& reading) const {
    const auto threshold = models_.thresholdOf(model, source);
    if (!threshold || !reading.score) {
        return Verdict::None;
    }
    return *reading.score >= *threshold ? Verdict::Accepted : Verdict::Flagged;
}

LabState::Held LabState::heldFrom(ImageRef image, bool isChosen) const {
    const SetView& set = *shared_.snapshot()->find(image.set);
    return {std::make_shared<const LabImage>(set.name + "/" + set.images->paths[image.index],
                                             fileOf(set, image.index)),
            image, isChosen};
}

void LabState::fillSlots() {
    using enum Role;
    const Snapshot& snapshot = *shared_.snapshot();
    const std::array usual{firstImageAs(snapshot, {Id, Audit, Fit, Ood}), firstImageAs(snapshot, {Ood})};
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
        Held& held = slots_[slot];
        const bool isGone = held.origin && snapshot.find(held.origin->set) == nullptr;
        if (!held.image || isGone || (!held.isChosen && held.origin != usual[slot])) {
            held = usual[slot] ? heldFrom(*usual[slot], false)
                               : Held{std::make_shared<const LabImage>("Noise", LabImage::Noise())};
        }
    }
}

void LabState::changeSettings() {
    const Snapshot& snapshot = *shared_.snapshot();
    if (snapshot.model && !whyNoGradient(snapshot).empty()) {
        edits_ = edits_.without(Knob::Push);
        traced_ = traced_ == Knob::Push ? Knob::Noise : traced_;
        showsSaliency_ = false;
    }
    refresh();
    emit settingsChanged();
}

void LabState::refresh() {
    if (!watched_) {
        runner_.ask({}, {});
        return;
    }
    models_.follow();
    runner_.ask({scene(), models_.usable()},
                {showsSaliency_, plot_ == LabPlot::Distance ? std::nullopt : std::optional(traced_)});
    emit readingsChanged();
}

} // namespace oodscope
