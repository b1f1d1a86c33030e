#include "pipeline/boxes/results_check.h"

#include <format>

namespace oodscope {
namespace {

struct Survey {
    std::size_t boxes = 0;
    std::size_t tiny = 0;     ///< They end within the first pixels of a larger image.
    std::size_t cornered = 0; ///< Their width and height could be a far corner.
    std::size_t overhanging = 0;
    std::size_t silentImages = 0;
    double lowestScore = 1;

    explicit Survey(const BoxTable& table) {
        for (const BoxImage& image : table.images) {
            silentImages += image.found.empty() ? 1 : 0;
            for (const auto& [box, classIndex, score] : image.found) {
                constexpr double slack = 1.1;
                ++boxes;
                tiny += std::max({box.x, box.y, box.width, box.height}) < 2 ? 1 : 0;
                cornered += box.width >= box.x && box.height >= box.y ? 1 : 0;
                overhanging += image.size.area() > 0 && (box.x + box.width > slack * image.size.width ||
                                                         box.y + box.height > slack * image.size.height)
                                   ? 1
                                   : 0;
                lowestScore = std::min(lowestScore, score);
            }
        }
    }

    /// Empty when they seem to be COCO's.
    std::string_view otherNotation() const {
        constexpr std::size_t enough = 10;
        return boxes < enough                                  ? ""
               : tiny == boxes                                 ? "shares of the image"
               : cornered == boxes && 5 * overhanging >= boxes ? "two corners"
                                                               : "";
    }
};

} // namespace

void checkResults(BoxTable& table) {
    const Survey survey(table);
    if (const std::string_view notation = survey.otherNotation(); !notation.empty()) {
        table.notes.push_back(std::format("The results' boxes seem to be {}, so none is judged. Write them "
                                          "as [left, top, width, height], in pixels.",
                                          notation));
        table.isAnnotated.assign(table.isAnnotated.size(), false);
        for (BoxImage& image : table.images) {
            image.truth.clear();
        }
        return;
    }
    if (survey.silentImages > 0) {
        table.notes.push_back(
            std::format("The results have no box for {} of the {} images, whose objects count as missed. If "
                        "the detector saw only some, add the folder that holds just those.",
                        survey.silentImages, table.images.size()));
    }
    // Evaluation scripts keep boxes down to 0.05 or less.
    if (constexpr double usualCut = 0.1; survey.boxes > 0 && survey.lowestScore >= usualCut) {
        table.notes.push_back(std::format("The results have no score under {:.2f}. If they were cut there, "
                                          "AP is too low, and a lower score keeps no more boxes.",
                                          survey.lowestScore));
    }
}

} // namespace oodscope
