#pragma once

#include "core/box.h"

#include <array>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace oodscope {

/// COCO's AP: precision at 101 recalls and at the IoUs 0.50, 0.55 … 0.95, over the classes that have an
/// object, with at most 100 boxes of a class in an image.
class AveragePrecision {
public:
    struct Result {
        double mean = 0;
        double atHalf = 0; ///< At an IoU of 0.5 alone.
        std::map<std::int32_t, double> byClass;
    };

    /// `found` is in order of falling score.
    void addImage(std::span<const FoundBox> found, std::span<const TrueBox> truth);
    /// Call it once, after the last image.
    void rank();

    /// `repeats` says how often each image counts; when it is empty, each counts once. None with no object.
    std::optional<Result> measure(std::span<const std::uint32_t> repeats = {}) const;

private:
    static constexpr std::size_t ious = 10;

    struct Ranked {
        double score = 0;
        std::uint32_t image = 0;
        std::uint16_t hits = 0; ///< A bit for each IoU.
        std::uint16_t crowds = 0;
    };
    struct Class {
        std::vector<Ranked> boxes;
        std::vector<std::uint32_t> objects; ///< The image of each.
        /// For each IoU, the boxes that are not false. They are few, and all that a resample must visit
        /// twice.
        std::array<std::vector<std::uint32_t>, ious> matched;
    };

    static double areaUnder(const Class& own, std::size_t iou, std::span<const double> countsUpTo,
                            double objects);

    std::map<std::int32_t, Class> classes_;
    std::uint32_t images_ = 0;
};

} // namespace oodscope
