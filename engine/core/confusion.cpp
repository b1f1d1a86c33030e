#include "core/confusion.h"

#include <algorithm>
#include <functional>
#include <set>

namespace oodscope {
namespace {

bool isMistake(const ConfusionCell& cell) {
    return cell.classes.label != cell.classes.predicted;
}

} // namespace

std::size_t ConfusionMatrix::countOf(ClassPair classes) const {
    const auto found = std::ranges::lower_bound(cells, classes, {}, &ConfusionCell::classes);
    return found != cells.end() && found->classes == classes ? found->count : 0;
}

std::vector<std::int32_t> ConfusionMatrix::classesInUse() const {
    std::set<std::int32_t> used;
    for (const ConfusionCell& cell : cells) {
        used.insert({cell.classes.label, cell.classes.predicted});
    }
    return {used.begin(), used.end()};
}

std::vector<std::int32_t> ConfusionMatrix::mostConfused(std::size_t limit) const {
    std::vector<ConfusionCell> commonest = cells;
    std::ranges::stable_sort(commonest, std::greater(), [](const ConfusionCell& cell) {
        return std::pair(isMistake(cell), cell.count);
    });
    std::set<std::int32_t> chosen;
    for (const auto& [classes, count] : commonest) {
        // A mistake shows only with both of its classes.
        const bool needsLabel = !chosen.contains(classes.label);
        const bool needsPredicted = classes.predicted != classes.label && !chosen.contains(classes.predicted);
        if (chosen.size() + (needsLabel ? 1 : 0) + (needsPredicted ? 1 : 0) <= limit) {
            chosen.insert({classes.label, classes.predicted});
        }
    }
    return {chosen.begin(), chosen.end()};
}

std::size_t ConfusionMatrix::mistakes() const {
    std::size_t total = 0;
    for (const ConfusionCell& cell : cells) {
        total += isMistake(cell) ? cell.count : 0;
    }
    return total;
}

ConfusionMatrix ConfusionMatrix::among(const std::vector<std::int32_t>& classes) const {
    ConfusionMatrix part{.imagesOfLabel = imagesOfLabel};
    for (const ConfusionCell& cell : cells) {
        if (std::ranges::binary_search(classes, cell.classes.label) &&
            std::ranges::binary_search(classes, cell.classes.predicted)) {
            part.cells.push_back(cell);
        }
    }
    return part;
}

ConfusionMatrix countConfusions(std::vector<ClassPair> images, std::size_t classes) {
    std::ranges::sort(images);
    ConfusionMatrix matrix{.imagesOfLabel = std::vector<std::size_t>(classes)};
    for (const ClassPair image : images) {
        if (matrix.cells.empty() || matrix.cells.back().classes != image) {
            matrix.cells.push_back({image});
        }
        ++matrix.cells.back().count;
        ++matrix.imagesOfLabel.at(static_cast<std::size_t>(image.label));
    }
    return matrix;
}

} // namespace oodscope
