#pragma once

#include "core/image_measures.h"

#include <set>
#include <span>
#include <vector>

namespace oodscope {

/// Groups in which every image is a near copy of the largest, their anchor. Without that rule, the frames of
/// a slowly changing scene would chain into one group.
class CopyGroups {
public:
    /// Each starts alone. The images must outlive it.
    explicit CopyGroups(std::span<const ImageMeasures* const> images);

    /// The copy must still be alone.
    void addExactCopy(std::uint32_t copy, std::uint32_t original) { towardsAnchor_[copy] = original; }
    /// False when they are in one group, or their groups are known to differ.
    bool mayJoin(std::uint32_t one, std::uint32_t other);
    /// Joins their groups, if that keeps the rule.
    void join(std::uint32_t one, std::uint32_t other);
    /// For each image, the first of its group.
    std::vector<std::uint32_t> firsts();

private:
    std::uint32_t anchorOf(std::uint32_t image);

    std::span<const ImageMeasures* const> images_;
    std::vector<std::uint32_t> towardsAnchor_;
    std::vector<std::uint32_t> next_; ///< Round each group, without its exact copies.
    std::set<std::pair<std::uint32_t, std::uint32_t>> differing_; ///< Anchors, the lower first.
};

} // namespace oodscope
