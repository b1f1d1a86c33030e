#include "metrics/box_matching.h"

#include <algorithm>

namespace oodscope {

double overlapOf(const Box& found, const TrueBox& truth) {
    const Box& other = truth.box;
    const double width = std::min(found.x + found.width, other.x + other.width) - std::max(found.x, other.x);
    const double height =
        std::min(found.y + found.height, other.y + other.height) - std::max(found.y, other.y);
    if (width <= 0 || height <= 0) {
        return 0;
    }
    const double shared = width * height;
    return shared / (truth.isCrowd ? found.area() : found.area() + other.area() - shared);
}

std::vector<std::int32_t> matchBoxes(std::span<const FoundBox> found, std::span<const TrueBox> truth,
                                     double leastIou) {
    std::vector<std::int32_t> matches(found.size(), unmatched);
    std::vector<bool> isTaken(truth.size());
    for (std::size_t index = 0; index < found.size(); ++index) {
        std::pair<bool, double> best; // Any object beats any crowd.
        for (std::size_t other = 0; other < truth.size(); ++other) {
            if (truth[other].classIndex != found[index].classIndex || isTaken[other]) {
                continue;
            }
            const std::pair offer(!truth[other].isCrowd, overlapOf(found[index].box, truth[other]));
            // Rounding keeps two equal boxes a little short of 1.
            if (offer.second >= std::min(leastIou, 1 - 1e-10) && offer >= best) {
                best = offer;
                matches[index] = static_cast<std::int32_t>(other);
            }
        }
        if (best.first) {
            isTaken[matches[index]] = true;
        }
    }
    return matches;
}

} // namespace oodscope
