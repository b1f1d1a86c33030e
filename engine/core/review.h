#pragma once

#include "core/audit.h"
#include "core/foreign_share.h"
#include "core/marks.h"

namespace oodscope {

struct SetReview {
    std::array<std::size_t, allFindings.size()> found{};
    std::array<std::size_t, decisionNames.size()> marked{};
    /// Both for audit sets only.
    std::optional<double> foreignByChance;
    std::optional<ForeignShare> foreignShare;
};

/// An audit under one threshold, with the marks that were made. Every view and export of findings reads this.
struct Review {
    SnapshotPtr snapshot;
    std::shared_ptr<const Audit> audit; ///< Null when only the marks are known.
    std::shared_ptr<const Marks> marks; ///< Never null.
    std::optional<double> threshold;
    std::map<SetId, SetReview> sets;

    /// The first two are for scored images.
    FindingSet findingsOf(const SetView& set, std::size_t index) const;
    bool isKept(const SetView& set, std::size_t index) const;
    const Mark* markOf(const SetView& set, std::size_t index) const {
        return oodscope::markOf(*marks, *set.images, index);
    }

    /// With no scope, these three speak of all sets.
    std::size_t count(Finding finding, std::optional<SetId> scope) const;
    /// The worst first, and copies side by side. It sorts.
    std::vector<ImageRef> imagesWith(Finding finding, std::optional<SetId> scope) const;
    std::vector<const SetView*> setsIn(std::optional<SetId> scope) const;
};

/// Outliers are known to be foreign, so they are neither checked nor handed on. They can still leak.
inline bool isAudited(const SetView& set) {
    return set.role != Role::Ood;
}

/// A class as the set's own labels spell it: its sub-folder, where it has one.
std::string labelNameOf(const Snapshot& snapshot, const SetView& set, std::int32_t classIndex);

/// The image's label in that spelling, or its sub-folder where that is no class. Empty for none.
std::string givenLabelOf(const Snapshot& snapshot, const SetView& set, std::size_t index);

} // namespace oodscope
