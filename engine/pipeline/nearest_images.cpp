#include "audit/points.h"
#include "model/threads.h"
#include "pipeline/analysis/scored_rows.h"
#include "pipeline/audit.h"

namespace oodscope {

std::vector<NearImage> nearestFamiliar(const Snapshot& snapshot, ImageRef image, std::size_t count) {
    const SetView* own = snapshot.find(image.set);
    if (own == nullptr || !own->isScored(image.index) || snapshot.model->layout.features == 0) {
        return {};
    }
    const std::optional<Role> familiar = snapshot.has(Role::Id)    ? Role::Id
                                         : snapshot.has(Role::Fit) ? std::optional(Role::Fit)
                                                                   : std::nullopt;
    const std::span features = snapshot.outputsOf(*own, image.index).features;
    std::vector<NearImage> nearest;
    for (const SetView& set : snapshot.sets) {
        if (familiar ? set.role != *familiar : &set != own) {
            continue;
        }
        const std::vector<std::uint32_t> scored = scoredInStorageOrder(*set.columns);
        std::vector<double> cosines(set.images->size());
        // Fewer take milliseconds, and would only get in the way of the scoring.
        constexpr std::size_t floatsWorthSharing = 20'000'000;
#pragma omp parallel for schedule(dynamic, 256)                                                              \
    num_threads(scored.size() * features.size() >= floatsWorthSharing ? coreBudget() : 1)
        for (const std::uint32_t index : scored) {
            cosines[index] = cosineBetween(features, snapshot.outputsOf(set, index).features);
        }
        for (std::uint32_t index = 0; index < cosines.size(); ++index) {
            if (set.isScored(index) && image != ImageRef{set.id, index}) {
                nearest.insert(
                    std::ranges::upper_bound(nearest, cosines[index], std::greater(), &NearImage::cosine),
                    {{set.id, index}, cosines[index]});
                nearest.resize(std::min(nearest.size(), count));
            }
        }
    }
    return nearest;
}

} // namespace oodscope
