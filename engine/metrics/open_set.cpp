#include "metrics/open_set.h"

#include "metrics/detection.h"

#include <cmath>

namespace oodscope {

double opennessOf(std::size_t knownClasses, std::size_t unknownClasses) {
    return 1 -
           std::sqrt(static_cast<double>(knownClasses) / static_cast<double>(knownClasses + unknownClasses));
}

Oscr measureOscr(std::span<const double> right, std::size_t idImages, std::span<const double> outliers) {
    if (right.empty()) {
        return {0, {RocPoint{}, RocPoint{.outliersAccepted = 1}}};
    }
    constexpr std::size_t mostPoints = 400;
    const double accuracy = static_cast<double>(right.size()) / static_cast<double>(idImages);
    Oscr oscr{measureDetection(right, outliers)->auroc * accuracy, rocPoints(right, outliers, mostPoints)};
    for (RocPoint& point : oscr.curve) {
        point.idKept *= accuracy;
    }
    return oscr;
}

double macroF1(std::span<const ClassPair> images, std::size_t classes) {
    std::vector<double> hits(classes);
    std::vector<double> mentions(classes);
    for (const auto& [label, predicted] : images) {
        ++mentions[label];
        ++mentions[predicted];
        hits[label] += label == predicted ? 1 : 0;
    }
    double sum = 0;
    double inUse = 0;
    for (std::size_t index = 0; index < classes; ++index) {
        if (mentions[index] > 0) {
            sum += 2 * hits[index] / mentions[index];
            ++inUse;
        }
    }
    return sum / inUse;
}

} // namespace oodscope
