#include "ui/state/shared_state.h"

#include "ui/common/wording.h"
#include "ui/state/audit_state.h"
#include "ui/state/readings.h"
#include "ui/state/workspace_state.h"
#include "ui/theme/theme.h"

#include <utility>

namespace oodscope {

SharedState::SharedState()
    : setting_([this] { announceThreshold(); }), session_([this] {
          if (!snapshotPosted_.exchange(true)) {
              QMetaObject::invokeMethod(this, &SharedState::takeSnapshot, Qt::QueuedConnection);
          }
      }) {
    snapshot_ = session_.snapshot();
    setting_.follow(snapshot_);
    workspace_ = std::make_unique<WorkspaceState>(*this);
    audit_ = std::make_unique<AuditState>(*this);
    connect(&Theme::instance(), &Theme::changed, this, [this] {
        emit resultsChanged();
        emit verdictsChanged();
    });
}

SharedState::~SharedState() = default;

QColor SharedState::colourOf(SetId set) const {
    const auto found = colourSlots_.find(set);
    return found == colourSlots_.end() ? colours().muted : Theme::instance().setColour(found->second);
}

void SharedState::addFolder(const std::filesystem::path& folder, Role role) {
    std::error_code leftToSession;
    usersFolders_.insert(std::filesystem::canonical(folder, leftToSession));
    session_.addSet(folder, role);
}

void SharedState::addFiles(std::vector<std::filesystem::path> files, Role role) {
    // Their set's root is one of the folders above each.
    std::error_code leftToSession;
    const auto first = std::filesystem::absolute(files.at(0), leftToSession);
    for (std::filesystem::path root;
         const auto& part : std::filesystem::canonical(first.parent_path(), leftToSession)) {
        usersFolders_.insert(root /= part);
    }
    session_.addFiles(std::move(files), role);
}

void SharedState::aimFor(const ThresholdGoal& goal) {
    setting_.aimFor(goal);
    announceThreshold();
}

void SharedState::snapToTpr95() {
    setting_.snapToTpr95();
    announceThreshold();
}

const SetVerdicts* SharedState::verdictsOf(SetId set) const {
    if (!verdicts_) {
        return nullptr;
    }
    const auto found = std::ranges::find(verdicts_->sets, set, &SetVerdicts::set);
    return found == verdicts_->sets.end() ? nullptr : &*found;
}

Verdict SharedState::verdictOf(const Snapshot& source, ImageRef image) const {
    const auto value = activeScoreOf(source, image);
    if (!threshold() || !value || !sameScale(source, *snapshot_)) {
        return Verdict::None;
    }
    return *value >= *threshold() ? Verdict::Accepted : Verdict::Flagged;
}

const SetView* SharedState::outlierSet() const {
    const SetView* chosen = chosenOutliers_ ? snapshot_->find(*chosenOutliers_) : nullptr;
    if (chosen != nullptr && chosen->detection) {
        return chosen;
    }
    const auto hardest = hardestOutlierSet(*snapshot_);
    return hardest ? snapshot_->find(*hardest) : nullptr;
}

void SharedState::chooseOutlierSet(SetId set) {
    chosenOutliers_ = set;
    emit verdictsChanged();
}

void SharedState::setFilter(const ImageFilter& filter) {
    if (std::exchange(filter_, filter) != filter) {
        emit filterChanged();
    }
}

void SharedState::showSet(std::optional<SetId> set) {
    ImageFilter filter = filter_;
    filter.set = set;
    filter.picked.reset(); // They were picked from the old set.
    setFilter(filter);
}

// A view lags behind the snapshot, and so may still show the images of a set that is gone.
void SharedState::select(std::optional<ImageRef> image) {
    if (image && snapshot_->find(image->set) == nullptr) {
        image.reset();
    }
    if (std::exchange(selection_, image) != image) {
        emit selectionChanged();
    }
}

void SharedState::chooseImages(std::vector<ImageRef> images) {
    std::erase_if(images, [this](ImageRef image) { return snapshot_->find(image.set) == nullptr; });
    if (images != chosenImages_) {
        chosenImages_ = std::move(images);
        emit chosenImagesChanged();
    }
}

void SharedState::takeSnapshot() {
    snapshotPosted_ = false;
    const SnapshotPtr before = std::exchange(snapshot_, session_.snapshot());
    if (snapshot_->revision != before->revision) {
        setting_.follow(snapshot_);
        judge();
        assignColours();
        // Whoever hears of one of these may read the others, so none is announced while another is stale.
        const ImageFilter filter = filterStillValid(*before);
        const bool hasOtherFilter = std::exchange(filter_, filter) != filter;
        const auto isGone = [this](ImageRef image) { return snapshot_->find(image.set) == nullptr; };
        const bool hasFewerChosen = std::erase_if(chosenImages_, isGone) > 0;
        select(selection_);
        if (hasFewerChosen) {
            emit chosenImagesChanged();
        }
        if (hasOtherFilter) {
            emit filterChanged();
        }
        emit resultsChanged();
        emit verdictsChanged();
        if (const std::string& why = snapshot_->setup->whyNoHead;
            !why.empty() && why != before->setup->whyNoHead) {
            warn(shown(why));
        }
    }
    emit progressChanged();
    for (std::size_t index = before->refusals.size(); index < snapshot_->refusals.size(); ++index) {
        warn(shown(snapshot_->refusals[index].message));
    }
}

void SharedState::assignColours() {
    std::erase_if(colourSlots_,
                  [this](const auto& entry) { return snapshot_->find(entry.first) == nullptr; });
    const auto isTaken = [this](int slot) {
        return std::ranges::any_of(colourSlots_, [slot](const auto& entry) { return entry.second == slot; });
    };
    for (const SetView& set : snapshot_->sets) {
        if (colourSlots_.contains(set.id)) {
            continue;
        }
        constexpr int firstShared = Theme::fitSlot + 1;
        int slot = set.role == Role::Id    ? Theme::idSlot
                   : set.role == Role::Fit ? Theme::fitSlot
                                           : firstShared;
        while (isTaken(slot)) {
            slot = std::max(slot + 1, firstShared);
        }
        colourSlots_[set.id] = slot;
    }
}

ImageFilter SharedState::filterStillValid(const Snapshot& before) const {
    ImageFilter valid = sameModel(before, *snapshot_) ? filter_ : filterWithoutPick();
    if (!sameModel(before, *snapshot_)) {
        valid.classIndex.reset();
    }
    if (!sameScale(before, *snapshot_)) {
        valid.score.reset();
    }
    if (valid.set && snapshot_->find(*valid.set) == nullptr) {
        valid.set.reset();
        valid.picked.reset();
    }
    return snapshot_->sets.empty() ? ImageFilter() : valid;
}

void SharedState::judge() {
    const auto cut = threshold();
    verdicts_ = cut ? std::optional(verdictsAt(*snapshot_, *cut)) : std::nullopt;
}

void SharedState::announceThreshold() {
    judge();
    emit verdictsChanged();
}

} // namespace oodscope
