#pragma once

#include "pipeline/work/scoring_job.h"
#include "pipeline/work/set_results.h"

#include <stop_token>

namespace oodscope {

/// A session's sets, and what depends on several of them: names, labels, the order of work, and detection.
class SetCollection {
public:
    /// Scans the folder. Throws InputError when it has no images or is a set already.
    SetResults& add(const std::filesystem::path& folder, Role role, const std::stop_token& stop);
    void removeWhere(const std::function<bool(const SetView&)>& unwanted);
    void clear() { sets_.clear(); }
    SetResults* find(SetId id);
    bool holds(const std::filesystem::path& folder) const;

    auto begin() { return sets_.begin(); }
    auto end() { return sets_.end(); }

    /// The counts of all sets together.
    SetCounts totals() const;
    std::vector<FolderNames> folderNames() const;
    /// Shuffled, so that whatever part is done is a fair sample of each set. Fit sets, which feed no figure,
    /// come last.
    std::vector<WorkItem> waitingImages() const;

    /// Fills in the snapshot's sets and ID scores.
    void publish(Snapshot& snapshot);

private:
    std::string unusedName(const std::filesystem::path& folder) const;

    std::vector<SetResults> sets_;
    std::uint32_t nextId_ = 0;
};

} // namespace oodscope
