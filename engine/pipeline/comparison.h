#pragma once

#include "core/detection_estimates.h"
#include "core/snapshot.h"

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

// Scores against outlier sets. These sort the images' scores, so call them off the interface thread. They
// throw Cancelled when asked to stop.
namespace oodscope {

/// One score against one outlier set, with all id sets together as the other side.
struct Comparison {
    SetId outliers{};
    std::size_t idCount = 0;
    std::size_t outlierCount = 0;
    DetectionEstimates figures;
    double thresholdAtTpr95 = 0;
    /// Thinned to a few hundred exact points.
    std::vector<RocPoint> roc;
    std::vector<PrPoint> prIn;
    std::vector<PrPoint> prOut;
};

/// None until the score is ready and both sides have a scored image.
std::optional<Comparison> compareScore(const Snapshot& snapshot, std::size_t score, SetId outliers,
                                       const std::stop_token& stop = {});
/// The same for each ood set that has an answer, in the order of Snapshot::sets. It sorts the ID scores once.
std::vector<Comparison> compareWithEachSet(const Snapshot& snapshot, std::size_t score,
                                           const std::stop_token& stop = {});

/// The sets that a mean or a choice is over: the ood sets with scored images, and among them the stand-ins
/// only when there is nothing else, as they are far easier than real outliers.
std::vector<SetId> decidingSets(const Snapshot& snapshot);

/// Null when there is none against that set.
const Comparison* against(std::span<const Comparison> comparisons, SetId outliers);
/// Each set counts the same. None unless there is a comparison for each.
std::optional<double> meanOver(std::span<const SetId> sets, std::span<const Comparison> comparisons,
                               Estimate DetectionEstimates::* figure);

struct BestScore {
    std::size_t score = 0;
    std::size_t candidates = 0;
    /// On the images that took no part in the choice, for each deciding set with images in both halves.
    std::vector<Comparison> heldOut;
    std::vector<Comparison> defaultHeldOut; ///< `auto`, on the same images.
};

/// The ready score with the highest mean AUROC over the deciding sets, on the isInChoosingHalf() images; the
/// earlier one in a tie. Never a pooled score, whose values depend on both halves. `among` narrows the
/// choice. None unless both halves have ID images and outliers.
std::optional<BestScore> pickBestScore(const Snapshot& snapshot, std::span<const std::size_t> among = {},
                                       const std::stop_token& stop = {});

} // namespace oodscope
