#pragma once

#include "core/audit.h"
#include "core/foreign_share.h"
#include "core/marks.h"

namespace oodscope {

struct SetReview {
    std::array<std::size_t, allFindings.size()> found{};
    std::array<std::size_t, decisionNames.size()> marked{};
    /// The rest is for audit sets only.
    std::size_t different = 0; ///< Its images, and its flagged ones, with copies counted once.
    std::size_t differentFlagged = 0;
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
    std::size_t strayMarks = 0; ///< On files that are not among the scored images.

    /// The first two are for scored images.
    FindingSet findingsOf(const SetView& set, std::size_t index) const;
    bool isKept(const SetView& set, std::size_t index) const;
    const Mark* markOf(const SetView& set, std::size_t index) const {
        return oodscope::markOf(*marks, *set.images, index);
    }

    /// With no scope, these speak of all sets.
    std::size_t count(Finding finding, std::optional<SetId> scope) const;
    /// The worst first, and copies side by side. It sorts.
    std::vector<ImageRef> imagesWith(Finding finding, std::optional<SetId> scope) const;
    /// The checked labels with the lowest quality, errors or not.
    std::vector<ImageRef> mostDoubtful(std::size_t most, std::optional<SetId> scope) const;
    std::vector<const SetView*> setsIn(std::optional<SetId> scope) const;
};

/// A quarter of the way from guessing to being always right.
inline bool isClearlyAboveChance(double accuracy, std::size_t classes) {
    const double chance = 1 / static_cast<double>(classes);
    return accuracy >= chance + 0.25 * (1 - chance);
}

/// Outliers are known to be foreign, so they are neither checked nor handed on. They can still leak.
inline bool isAudited(const SetView& set) {
    return set.role != Role::Ood;
}

/// The set's labels as they are written, whether they are classes or not: its sub-folders, or a label file's
/// words.
const std::vector<std::string>& labelNamesOf(const Snapshot& snapshot, const SetView& set);
/// An image's place among those, or noLabel; and its label, or an empty text.
std::int32_t givenNameOf(const Snapshot& snapshot, const SetView& set, std::size_t index);
std::string givenLabelOf(const Snapshot& snapshot, const SetView& set, std::size_t index);
/// A class in that spelling, where the set has one for it.
std::string labelNameOf(const Snapshot& snapshot, const SetView& set, std::int32_t classIndex);

} // namespace oodscope
