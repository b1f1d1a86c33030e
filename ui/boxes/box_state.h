#pragma once

#include "core/box_study.h"
#include "ui/calibration/session_setting.h"
#include "ui/common/latest_job.h"
#include "ui/compare/compare_state.h"

namespace oodscope {

struct ShownBoxes : BoxStudy {
    std::vector<std::uint32_t> order; ///< Of the entries: the most confident first, and the missed last.
};

/// An entry is listed when it meets every condition that is set.
struct BoxFilter {
    std::optional<BoxOutcome> outcome;
    std::optional<std::int32_t> classIndex;
    std::optional<int> bin;
};

/// What the views of a detector share: one set's boxes under the sliders, and which image and box are looked
/// at.
class BoxState : public QObject {
    Q_OBJECT

public:
    BoxState(SharedState& shared, QObject* parent);
    ~BoxState() override;

    SharedState& shared() const { return shared_; }
    /// Its second model is then compared too.
    void compareWith(CompareState& compare);
    /// The comparison is worked out only while it is watched.
    void setWatched(bool watched);

    const BoxSettings& settings() const { return settings_.value(); }
    void choose(const BoxSettings& settings);
    void chooseSet(SetId set);

    /// Each is null until it is worked out. The study may be a moment behind settings(); the comparison is
    /// never.
    const std::shared_ptr<const ShownBoxes>& study() const { return study_; }
    const std::shared_ptr<const BoxComparison>& comparison() const { return comparison_; }
    /// From the last comparison on this set. Its AP holds under any settings.
    const std::optional<BoxMethod>& baseline() const { return baseline_; }

    const BoxFilter& filter() const { return filter_; }
    void setFilter(const BoxFilter& filter);
    bool passes(const BoxEntry& entry) const;

    /// These are of study(), and null with none.
    const BoxImage* image() const;
    std::span<const BoxEntry> entriesOfImage() const;
    const BoxEntry* entry() const;
    void select(const BoxEntry& entry);
    void stepImage(int steps);

signals:
    void studied();
    void compared();
    void filterChanged();
    /// It also follows every studied().
    void selectionChanged();

private:
    struct Place {
        std::optional<ImageRef> image;
        std::int32_t entry = noLabel;
    };

    void refresh();
    void askForStudy();
    void askForComparison();
    void takeStudy(std::shared_ptr<const ShownBoxes> study);
    void forget();
    void followSelection();
    void selectImage(std::size_t index);
    void locate();

    SharedState& shared_;
    CompareState* compare_ = nullptr;
    bool isWatched_ = false;
    SnapshotPtr seen_;
    SessionSetting<BoxSettings> settings_;
    std::optional<SetId> set_;
    BoxFilter filter_;
    Place place_;
    std::size_t imageIndex_ = 0;
    std::optional<std::pair<bool, std::uint32_t>> box_; ///< Whether it is missed, and which.
    BoxTablesPtr tables_;
    std::shared_ptr<const ShownBoxes> study_;
    std::shared_ptr<const BoxComparison> comparison_;
    std::optional<BoxMethod> baseline_;
    std::stop_source stopComparing_;
    LatestJob<BoxTablesPtr> tabling_;
    LatestJob<std::shared_ptr<const ShownBoxes>> studying_;
    LatestJob<std::shared_ptr<const BoxComparison>> comparing_;
};

} // namespace oodscope
