#include "metrics/average_precision.h"

#include "metrics/box_matching.h"

#include <algorithm>

namespace oodscope {

void AveragePrecision::addImage(std::span<const FoundBox> found, std::span<const TrueBox> truth) {
    constexpr std::size_t mostOfClass = 100;
    std::vector<Ranked> ranked(found.size());
    for (std::size_t iou = 0; iou < ious; ++iou) {
        // As NumPy's linspace rounds them, which decides a box whose IoU is exactly one of these.
        const double least = 0.5 + static_cast<double>(iou) * ((0.95 - 0.5) / (ious - 1));
        const std::vector<std::int32_t> matches = matchBoxes(found, truth, least);
        for (std::size_t box = 0; box < found.size(); ++box) {
            if (matches[box] != unmatched) {
                (truth[matches[box]].isCrowd ? ranked[box].crowds : ranked[box].hits) |= 1U << iou;
            }
        }
    }
    std::map<std::int32_t, std::size_t> taken;
    for (std::size_t box = 0; box < found.size(); ++box) {
        if (++taken[found[box].classIndex] <= mostOfClass) {
            classes_[found[box].classIndex].boxes.push_back(
                {found[box].score, images_, ranked[box].hits, ranked[box].crowds});
        }
    }
    for (const TrueBox& object : truth) {
        if (!object.isCrowd) {
            classes_[object.classIndex].objects.push_back(images_);
        }
    }
    ++images_;
}

void AveragePrecision::rank() {
    std::erase_if(classes_, [](const auto& entry) { return entry.second.objects.empty(); });
    for (auto& [index, own] : classes_) {
        std::ranges::stable_sort(own.boxes, std::greater{}, &Ranked::score);
        for (std::uint32_t place = 0; place < own.boxes.size(); ++place) {
            for (std::size_t iou = 0; iou < ious; ++iou) {
                if (((own.boxes[place].hits | own.boxes[place].crowds) >> iou & 1) != 0) {
                    own.matched[iou].push_back(place);
                }
            }
        }
    }
}

double AveragePrecision::areaUnder(const Class& own, std::size_t iou, std::span<const double> countsUpTo,
                                   double objects) {
    struct Point {
        double recall = 0;
        double precision = 0;
    };
    std::vector<Point> curve;
    double hits = 0;
    double inCrowds = 0;
    for (const std::uint32_t place : own.matched[iou]) {
        const double count = countsUpTo[place + 1] - countsUpTo[place];
        if ((own.boxes[place].hits >> iou & 1) == 0) {
            inCrowds += count;
        } else if (count > 0) {
            hits += count;
            curve.push_back({hits / objects, hits / (countsUpTo[place + 1] - inCrowds)});
        }
    }
    // At each recall, the best precision there or beyond.
    constexpr int lastRecall = 100;
    double best = 0;
    double sum = 0;
    for (int step = lastRecall; step >= 0; --step) {
        for (; !curve.empty() && curve.back().recall >= step * 0.01; curve.pop_back()) {
            best = std::max(best, curve.back().precision);
        }
        sum += best;
    }
    return sum / (lastRecall + 1);
}

std::optional<AveragePrecision::Result>
AveragePrecision::measure(std::span<const std::uint32_t> repeats) const {
    const auto countOf = [&](std::uint32_t image) { return repeats.empty() ? 1.0 : repeats[image]; };
    Result result;
    std::vector<double> countsUpTo;
    for (const auto& [index, own] : classes_) {
        double objects = 0;
        for (const std::uint32_t image : own.objects) {
            objects += countOf(image);
        }
        if (objects == 0) {
            continue;
        }
        countsUpTo.assign(own.boxes.size() + 1, 0);
        for (std::size_t place = 0; place < own.boxes.size(); ++place) {
            countsUpTo[place + 1] = countsUpTo[place] + countOf(own.boxes[place].image);
        }
        double& mean = result.byClass[index];
        for (std::size_t iou = 0; iou < ious; ++iou) {
            const double area = areaUnder(own, iou, countsUpTo, objects);
            mean += area / ious;
            result.atHalf += iou == 0 ? area : 0;
        }
        result.mean += mean;
    }
    if (result.byClass.empty()) {
        return std::nullopt;
    }
    result.mean /= static_cast<double>(result.byClass.size());
    result.atHalf /= static_cast<double>(result.byClass.size());
    return result;
}

} // namespace oodscope
