#include "pipeline/boxes/judging.h"

#include "metrics/box_matching.h"

namespace oodscope {

std::vector<BoxEntry> judgeBoxes(const BoxTable& table, const BoxSettings& settings) {
    std::vector<BoxEntry> entries;
    for (std::uint32_t index = 0; index < table.images.size(); ++index) {
        const BoxImage& image = table.images[index];
        const std::span<const FoundBox> kept(
            image.found.begin(), std::ranges::partition_point(image.found, [&](const FoundBox& box) {
                return box.score >= settings.leastScore;
            }));
        const std::vector<std::int32_t> matches = matchBoxes(kept, image.truth, settings.leastIou);
        std::vector<bool> isFound(image.truth.size());
        for (std::uint32_t box = 0; box < kept.size(); ++box) {
            BoxOutcome outcome = image.isLabelled() && table.isAnnotated[kept[box].classIndex]
                                     ? BoxOutcome::False
                                     : BoxOutcome::Unlabelled;
            if (matches[box] != unmatched) {
                outcome = image.truth[matches[box]].isCrowd ? BoxOutcome::InCrowd : BoxOutcome::Matched;
                isFound[matches[box]] = true;
            }
            entries.push_back({index, box, outcome, kept[box].classIndex, kept[box].score});
        }
        for (std::uint32_t object = 0; object < image.truth.size(); ++object) {
            if (!isFound[object] && !image.truth[object].isCrowd) {
                entries.push_back({index, object, BoxOutcome::Missed, image.truth[object].classIndex});
            }
        }
    }
    return entries;
}

std::vector<JudgedBox> judgedAmong(std::span<const BoxEntry> entries) {
    std::vector<JudgedBox> boxes;
    for (const BoxEntry& entry : entries) {
        if (entry.isJudged()) {
            boxes.push_back({entry.confidence, entry.outcome == BoxOutcome::Matched, entry.image});
        }
    }
    return boxes;
}

AveragePrecision averagePrecisionOf(const BoxTable& table) {
    AveragePrecision precision;
    for (const BoxImage& image : table.images) {
        precision.addImage(image.isLabelled() ? image.found : std::span<const FoundBox>(), image.truth);
    }
    precision.rank();
    return precision;
}

} // namespace oodscope
