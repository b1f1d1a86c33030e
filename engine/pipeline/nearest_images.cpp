#include "audit/points.h"
#include "pipeline/audit.h"

namespace oodscope {

std::vector<NearImage> nearestFamiliar(const Snapshot& snapshot, ImageRef image, std::size_t count) {
    const SetView* own = snapshot.find(image.set);
    if (own == nullptr || !own->isScored(image.index) || snapshot.model->layout.features == 0) {
        return {};
    }
    const auto has = [&](Role role) {
        return std::ranges::find(snapshot.sets, role, &SetView::role) != snapshot.sets.end();
    };
    const std::optional<Role> familiar = has(Role::Id)    ? Role::Id
                                         : has(Role::Fit) ? std::optional(Role::Fit)
                                                          : std::nullopt;
    const std::span features = snapshot.outputsOf(*own, image.index).features;
    std::vector<NearImage> nearest;
    for (const SetView& set : snapshot.sets) {
        const bool isSearched = familiar ? set.role == *familiar : &set == own;
        for (std::uint32_t index = 0; isSearched && index < set.images->size(); ++index) {
            if (set.isScored(index) && image != ImageRef{set.id, index}) {
                const double cosine = cosineBetween(features, snapshot.outputsOf(set, index).features);
                nearest.insert(std::ranges::upper_bound(nearest, cosine, std::greater(), &NearImage::cosine),
                               {{set.id, index}, cosine});
                nearest.resize(std::min(nearest.size(), count));
            }
        }
    }
    return nearest;
}

} // namespace oodscope
