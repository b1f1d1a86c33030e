#include "pipeline/boxes/box_calibration.h"

#include "metrics/calibrator_fit.h"
#include "pipeline/boxes/judging.h"

#include <format>

namespace oodscope {

BoxReference::BoxReference(const BoxTables& tables, const BoxTable& table, const BoxSettings& settings) {
    const auto isHeldOut = [](const BoxTable& some) { return some.role == Role::Id && some.isLabelled(); };
    const bool hasId = std::ranges::any_of(tables.tables, isHeldOut);
    std::map<std::int32_t, std::uint32_t> foldOfEntry;
    std::map<ContentId, std::uint32_t> foldOfContent;
    for (const BoxTable& source : tables.tables) {
        if (hasId ? !isHeldOut(source) : &source != &table) {
            continue;
        }
        names_ += (names_.empty() ? "" : ", ") + source.name;
        for (const BoxImage& image : source.images) {
            if (image.isLabelled()) {
                constexpr std::uint64_t seed = 8;
                const auto fold =
                    foldOfEntry.emplace(image.entry, partOf(image.content, folds, seed)).first->second;
                foldOfContent.emplace(image.content, fold);
            }
        }
        for (JudgedBox box : judgedAmong(judgeBoxes(source, settings))) {
            box.image = foldOfEntry.at(source.images[box.image].entry);
            boxes_.push_back(box);
        }
    }
    foldOfImage_.reserve(table.images.size());
    for (const BoxImage& image : table.images) {
        foldOfImage_.push_back(foldOfEntry.contains(image.entry)       ? foldOfEntry.at(image.entry)
                               : foldOfContent.contains(image.content) ? foldOfContent.at(image.content)
                                                                       : folds);
    }
}

std::string BoxReference::obstacle() const {
    constexpr std::ptrdiff_t fewestBoxes = 20;
    for (std::uint32_t fold = 0; fold < folds; ++fold) {
        if (std::ssize(boxes_) - std::ranges::count(boxes_, fold, &JudgedBox::image) < fewestBoxes) {
            return std::format(
                "A calibrator needs {} matched or false boxes outside each tenth of the images, and {} "
                "has {} in all. Add labelled id images, or lower the score.",
                fewestBoxes, names_, boxes_.size());
        }
    }
    return {};
}

std::string BoxReference::account() const {
    return std::format(
        "Calibrators are fitted on the {} kept boxes of {}, in {} folds, so that none has seen the image "
        "that it is measured on. Mixing the folds moves AP a little; the exported one leaves it as it is.",
        boxes_.size(), names_, folds);
}

BoxCalibrator BoxReference::fitOnAll(CalibratorKind kind) const {
    return fitCalibrator(kind, boxes_);
}

BoxReference::Calibrators BoxReference::crossFit(CalibratorKind kind) const {
    Calibrators without(folds + 1);
    Calibrators calibrators;
    calibrators.reserve(foldOfImage_.size());
    for (const std::uint32_t fold : foldOfImage_) {
        if (!without[fold]) {
            std::vector<JudgedBox> others = boxes_;
            std::erase_if(others, [fold](const JudgedBox& box) { return box.image == fold; });
            without[fold] = std::make_shared<const BoxCalibrator>(fitCalibrator(kind, others));
        }
        calibrators.push_back(without[fold]);
    }
    return calibrators;
}

} // namespace oodscope
