#pragma once

#include "core/snapshot.h"

#include <limits>
#include <optional>
#include <vector>

namespace oodscope {

/// Holds low ≤ value < high.
struct Interval {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();

    bool contains(double value) const { return low <= value && value < high; }
    bool operator==(const Interval&) const = default;
};

/// Images that a plot has picked, such as those of one cell.
struct PickedImages {
    std::string title;            ///< For the filter's chip: "cat, predicted dog".
    std::vector<ImageRef> images; ///< Sorted.
    /// For each image, its place in an order that stands in for the score's. Empty for none.
    std::vector<std::uint32_t> ranks;

    /// Keeps the order in which they are given.
    static PickedImages inOrder(std::string title, const std::vector<ImageRef>& images);
};

/// An image passes when it meets every condition that is set.
struct ImageFilter {
    std::optional<SetId> set; ///< With none, every set but fit; fit too when it is alone or picked from.
    std::optional<std::int32_t> classIndex; ///< The label; the prediction for an image that has none.
    std::string name;                       ///< A part of the path, in any letter case.
    std::optional<Interval> score;
    std::optional<Interval> h;
    std::optional<Interval> g;
    std::shared_ptr<const PickedImages> picked;
    std::optional<bool> accepted; ///< Ignored with no threshold.

    bool operator==(const ImageFilter&) const = default;
};

enum class SortKey : std::uint8_t { Score, Path, Set, Label, Predicted, Confidence, Entropy, H, G };

struct ImageOrder {
    SortKey key = SortKey::Score; ///< Ascending by score is least familiar first.
    bool descending = false;

    bool operator==(const ImageOrder&) const = default;
};

/// The scored images that pass, in order. It sorts, so call it off the interface thread.
std::vector<ImageRef> selectImages(const Snapshot& snapshot, const ImageFilter& filter, ImageOrder order,
                                   std::optional<double> threshold);

} // namespace oodscope
