#include "ui/boxes/box_state.h"

#include "core/error.h"
#include "pipeline/boxes/box_queries.h"

#include <numeric>

namespace oodscope {
namespace {

const BoxTable& tableIn(const BoxTables& tables, std::optional<SetId> set) {
    const auto found = std::ranges::find(tables.tables, set, &BoxTable::set);
    return found == tables.tables.end() ? tables.tables.front() : *found;
}

/// Whether figures on the one may stand for a moment under the other.
bool haveSameSource(const Snapshot& one, const Snapshot& other) {
    return one.boxes && other.boxes && one.runnable == other.runnable &&
           one.boxes->results == other.boxes->results && one.boxes->labels == other.boxes->labels &&
           std::ranges::equal(one.sets, other.sets, {}, &SetView::id, &SetView::id);
}

std::shared_ptr<const ShownBoxes> shownBoxes(const BoxTablesPtr& tables, std::optional<SetId> set,
                                             const BoxSettings& settings) {
    ShownBoxes shown{studyBoxes(tables, tableIn(*tables, set), settings)};
    shown.order.resize(shown.entries.size());
    std::iota(shown.order.begin(), shown.order.end(), 0);
    std::ranges::stable_sort(shown.order, std::greater{},
                             [&](std::uint32_t index) { return shown.entries[index].confidence; });
    return std::make_shared<const ShownBoxes>(std::move(shown));
}

} // namespace

BoxState::BoxState(SharedState& shared, QObject* parent)
    : QObject(parent), shared_(shared), seen_(shared.snapshot()),
      settings_(nullptr,
                [&shared](const BoxSettings& settings) { shared.session().chooseBoxSettings(settings); }),
      tabling_([this](BoxTablesPtr tables) {
          tables_ = std::move(tables);
          askForStudy();
          askForComparison();
      }),
      studying_([this](std::shared_ptr<const ShownBoxes> study) { takeStudy(std::move(study)); }),
      comparing_([this](std::shared_ptr<const BoxComparison> comparison) {
          comparison_ = std::move(comparison);
          if (comparison_ && !comparison_->methods.empty()) {
              baseline_ = comparison_->methods.front();
          }
          emit compared();
      }) {
    connect(&shared, &SharedState::resultsChanged, this, &BoxState::refresh);
    connect(&shared, &SharedState::selectionChanged, this, &BoxState::followSelection);
    refresh();
}

BoxState::~BoxState() {
    stopComparing_.request_stop();
}

void BoxState::compareWith(CompareState& compare) {
    compare_ = &compare;
    connect(&compare.second(), &SecondModel::resultsChanged, this, &BoxState::askForComparison);
}

void BoxState::setWatched(bool watched) {
    isWatched_ = watched;
    askForComparison();
}

void BoxState::refresh() {
    const SnapshotPtr before = std::exchange(seen_, shared_.snapshot());
    if (!before->boxes && !seen_->boxes) {
        return;
    }
    if (!haveSameSource(*before, *seen_)) {
        tabling_.abandon();
        tables_.reset();
        forget();
    }
    if (seen_->boxes) {
        settings_.follow(seen_->boxes->settings);
        tabling_.refresh([snapshot = seen_] { return boxTablesOf(snapshot); });
    }
}

void BoxState::forget() {
    studying_.abandon();
    comparing_.abandon();
    std::exchange(stopComparing_, {}).request_stop();
    comparison_.reset();
    baseline_.reset();
    filter_ = {};
    takeStudy(nullptr);
    emit compared();
}

void BoxState::choose(const BoxSettings& settings) {
    const BoxSettings before = this->settings();
    if (settings == before) {
        return;
    }
    settings_.edit(settings);
    if (settings.bins != before.bins || settings.calibrator != before.calibrator) {
        filter_.bin.reset();
    }
    askForStudy();
    if (settings.calibrator == before.calibrator) {
        comparing_.abandon();
        std::exchange(stopComparing_, {}).request_stop();
        comparison_.reset();
        askForComparison();
    }
    emit compared();
}

void BoxState::chooseSet(SetId set) {
    set_ = set;
    if (!study_ || study_->table->set != set) {
        forget();
        askForStudy();
        askForComparison();
    }
}

void BoxState::askForStudy() {
    if (tables_ && !tables_->tables.empty()) {
        studying_.refresh([tables = tables_, set = set_, settings = settings()] {
            return shownBoxes(tables, set, settings);
        });
    }
}

void BoxState::askForComparison() {
    if (!isWatched_ || !tables_ || tables_->tables.empty()) {
        return;
    }
    const SnapshotPtr second = compare_ != nullptr ? compare_->second().snapshot() : nullptr;
    comparing_.refresh(
        [tables = tables_, set = set_, settings = settings(), second, stop = stopComparing_.get_token()] {
            try {
                const BoxTablesPtr others = second && second->boxes ? boxTablesOf(second, stop) : nullptr;
                return std::make_shared<const BoxComparison>(
                    compareBoxMethods(*tables, tableIn(*tables, set), settings, others.get(), stop));
            } catch (const Cancelled&) {
                return std::shared_ptr<const BoxComparison>();
            }
        });
}

void BoxState::takeStudy(std::shared_ptr<const ShownBoxes> study) {
    study_ = std::move(study);
    locate();
    emit studied();
    emit selectionChanged();
}

void BoxState::setFilter(const BoxFilter& filter) {
    filter_ = filter;
    emit filterChanged();
}

bool BoxState::passes(const BoxEntry& entry) const {
    return filter_.outcome.value_or(entry.outcome) == entry.outcome &&
           filter_.classIndex.value_or(entry.classIndex) == entry.classIndex &&
           (!filter_.bin || binOfBox(*study_, entry) == filter_.bin);
}

const BoxImage* BoxState::image() const {
    return study_ && imageIndex_ < study_->table->images.size() ? &study_->table->images[imageIndex_]
                                                                : nullptr;
}

std::span<const BoxEntry> BoxState::entriesOfImage() const {
    return study_ ? std::span<const BoxEntry>(
                        std::ranges::equal_range(study_->entries, imageIndex_, {}, &BoxEntry::image))
                  : std::span<const BoxEntry>();
}

const BoxEntry* BoxState::entry() const {
    const std::span<const BoxEntry> own = entriesOfImage();
    const auto found = std::ranges::find(own, box_, [](const BoxEntry& some) {
        return std::optional(std::pair(some.outcome == BoxOutcome::Missed, some.box));
    });
    return own.empty() ? nullptr : found == own.end() ? &own.front() : &*found;
}

void BoxState::select(const BoxEntry& entry) {
    box_.emplace(entry.outcome == BoxOutcome::Missed, entry.box);
    selectImage(entry.image);
}

void BoxState::stepImage(int steps) {
    if (const auto count = study_ ? std::ssize(study_->table->images) : 0; count > 0) {
        box_.reset();
        selectImage(
            static_cast<std::size_t>((static_cast<std::ptrdiff_t>(imageIndex_) + steps + count) % count));
    }
}

void BoxState::selectImage(std::size_t index) {
    imageIndex_ = index;
    place_ = {image()->image, image()->entry};
    if (seen_->model) {
        shared_.select(place_.image);
    }
    emit selectionChanged();
}

void BoxState::followSelection() {
    if (const std::optional<ImageRef> chosen = shared_.selection(); chosen && chosen != place_.image) {
        place_ = {chosen};
        box_.reset();
        chooseSet(chosen->set);
        locate();
        emit selectionChanged();
    }
}

void BoxState::locate() {
    if (!study_) {
        return;
    }
    const std::vector<BoxImage>& images = study_->table->images;
    const auto found = std::ranges::find_if(images, [this](const BoxImage& some) {
        return some.image ? some.image == place_.image : some.entry == place_.entry;
    });
    imageIndex_ = found == images.end() ? 0 : static_cast<std::size_t>(found - images.begin());
    // It then stays in sight while more are scored.
    if (!place_.image && !images.empty()) {
        place_ = {image()->image, image()->entry};
    }
}

} // namespace oodscope
