#pragma once

#include "core/setup.h"
#include "pipeline/derived_sets.h"
#include "pipeline/work/overlaps.h"
#include "pipeline/work/scoring_job.h"
#include "pipeline/work/set_parts.h"
#include "pipeline/work/set_results.h"

#include <set>
#include <stop_token>

namespace oodscope {

/// A session's sets, and what depends on several of them: names, labels, the order of work, and detection.
/// A call that throws InputError has changed nothing.
class SetCollection {
public:
    /// Scans the folder. Throws when it has no images or is a set already.
    SetId add(const std::filesystem::path& folder, Role role, const std::stop_token& stop);
    /// One set of just these files. Throws when none is an image, or they are a set already.
    SetId addFiles(std::span<const std::filesystem::path> files, Role role, const std::stop_token& stop);
    void addStandIn(StandIn kind, const Preprocessing& preprocessing, const std::stop_token& stop);
    /// The parts get new ids, and keep what outputs they have.
    void split(const FitSplit& split);
    void holdOut(const HoldOut& choice);
    SetSetup setupOf(const SetView& set) const;
    /// Scans it again, and takes over its past, so that its cached outputs and its marks are found.
    void restore(const SetSetup& set, const std::stop_token& stop);
    void forgetHomes() { homes_.clear(); }
    void mirror(const std::vector<SetView>& source);
    void removeWhere(const std::function<bool(const SetView&)>& unwanted);
    void clear() { sets_.clear(); }

    SetResults* find(SetId id);
    bool holds(const std::filesystem::path& folder) const;
    bool has(Role role) const;
    /// The role whose images statistics are fitted on.
    Role referenceRole() const { return has(Role::Fit) ? Role::Fit : Role::Id; }

    auto begin() { return sets_.begin(); }
    auto end() { return sets_.end(); }
    auto begin() const { return sets_.begin(); }
    auto end() const { return sets_.end(); }

    std::vector<const SetView*> views() const;
    /// Changes when a set comes, goes or gets another role.
    std::string basis() const;

    /// The counts of all sets together.
    SetCounts totals() const;
    /// Shuffled, so that whatever part is done is a fair sample of each set. At least every other one is a
    /// reference image, since fitted scores wait for the last of those.
    std::vector<WorkItem> waitingImages() const;

    const std::optional<LabelFile>& labelFile() const { return labelFile_; }
    void useLabelFile(std::optional<LabelFile> file);
    /// Gives each set its rows. It does nothing unless the file or the sets have changed.
    void matchLabelFile();
    std::vector<LabelNames> labelNames() const;

    /// Fills in the snapshot's sets, label offer and ID scores, by its active score.
    void publish(Snapshot& snapshot);

private:
    /// Each set's images, and whether they are outliers.
    using MatchedLists = std::vector<std::pair<std::shared_ptr<const ImageList>, bool>>;

    std::optional<LabelOffer> labelOffer(std::size_t classCount);
    SetResults& require(SetId id);
    SetResults partFrom(const SetResults& whole, const ImageMask& mask, bool side, std::string name,
                        Role role);
    ImageList withHome(ImageList list) const;
    bool isNameTaken(const std::string& name) const;
    std::string unusedName(const std::string& wanted) const;

    std::vector<SetResults> sets_;
    std::set<SetId> loose_; ///< Made of single files, which leave their folder free to be a set.
    std::map<std::filesystem::path, std::filesystem::path>
        homes_; ///< The former root of each restored folder.
    std::optional<LabelFile> labelFile_;
    MatchedLists matchedLists_;
    Overlaps overlaps_;
    std::uint32_t nextId_ = 0;
};

} // namespace oodscope
