#pragma once

#include "pipeline/selection.h"
#include "pipeline/session.h"
#include "ui/state/threshold_setting.h"

#include <QColor>
#include <QObject>

#include <atomic>
#include <map>
#include <set>

namespace oodscope {

class AuditState;
class WorkspaceState;

enum class Verdict : std::uint8_t { None, Accepted, Flagged };

/// The session, and all that the views share: one snapshot, threshold, filter and selection.
/// Views read it and ask it for changes; they never talk to each other. Use it on the interface thread only.
class SharedState : public QObject {
    Q_OBJECT

public:
    SharedState();
    ~SharedState() override;

    Session& session() { return session_; }
    AuditState& audit() const { return *audit_; }
    WorkspaceState& workspace() const { return *workspace_; }
    const SnapshotPtr& snapshot() const { return snapshot_; }
    const ScoreInfo& score() const { return snapshot_->scores.at(snapshot_->activeScore); }
    QColor colourOf(SetId set) const;

    void addFolder(const std::filesystem::path& folder, Role role);
    void addFiles(std::vector<std::filesystem::path> files, Role role);
    /// Whether it came through one of those, unlike the demo's sets.
    bool isUsersFolder(const SetView& set) const { return usersFolders_.contains(set.images->root); }

    const ThresholdSetting& setting() const { return setting_; }
    std::optional<double> threshold() const { return setting_.choice().value(); }
    void aimFor(const ThresholdGoal& goal);
    void keep(double share) { aimFor(KeepShare{std::clamp(share, 0.001, 0.999)}); }
    void cutAt(double score) { aimFor(FixedCut{score}); }
    void snapToTpr95();

    const std::optional<Verdicts>& verdicts() const { return verdicts_; }
    /// Null with no threshold.
    const SetVerdicts* verdictsOf(SetId set) const;
    /// `source` may be an older snapshot. If its scores are on another scale, there is no verdict.
    Verdict verdictOf(const Snapshot& source, ImageRef image) const;

    /// The outliers that the header and the ROC curve speak of: the hardest until the user picks others.
    const SetView* outlierSet() const;
    void chooseOutlierSet(SetId set);

    const ImageFilter& filter() const { return filter_; }
    void setFilter(const ImageFilter& filter);
    /// Narrows the images to one set, or widens them to all.
    void showSet(std::optional<SetId> set);
    /// The filter without what a plot has picked. A plot starts from this, and so replaces another's pick.
    ImageFilter filterWithoutPick() const {
        return {.set = filter_.set,
                .classIndex = filter_.classIndex,
                .name = filter_.name,
                .accepted = filter_.accepted};
    }

    std::optional<ImageRef> selection() const { return selection_; }
    void select(std::optional<ImageRef> image);
    /// What a mark applies to: the images that are selected in sight. selection() is one of them.
    const std::vector<ImageRef>& chosenImages() const { return chosenImages_; }
    void chooseImages(std::vector<ImageRef> images);

    void warn(const QString& message) { emit warned(message); }

signals:
    /// New results, or new colours to show them in.
    void resultsChanged();
    void progressChanged();
    /// The threshold, or what it does, or the outlier set. It also follows every resultsChanged().
    void verdictsChanged();
    void filterChanged();
    void selectionChanged();
    void chosenImagesChanged();
    void nextImageWanted();
    void allImagesWanted();
    void problemsWanted();
    void warned(const QString& message);

private:
    void takeSnapshot();
    void assignColours();
    ImageFilter filterStillValid(const Snapshot& before) const;
    void judge();
    void announceThreshold();

    SnapshotPtr snapshot_;
    ThresholdSetting setting_;
    std::optional<Verdicts> verdicts_;
    std::optional<SetId> chosenOutliers_;
    ImageFilter filter_;
    std::optional<ImageRef> selection_;
    std::vector<ImageRef> chosenImages_;
    std::map<SetId, int> colourSlots_;
    std::set<std::filesystem::path> usersFolders_;
    std::atomic<bool> snapshotPosted_ = false;
    std::unique_ptr<WorkspaceState> workspace_;
    std::unique_ptr<AuditState> audit_;
    Session session_; ///< Last, so that its threads stop before the rest is destroyed.
};

} // namespace oodscope
