#include "core/error.h"
#include "metrics/calibration.h"
#include "pipeline/boxes/box_calibration.h"
#include "pipeline/boxes/box_queries.h"
#include "pipeline/boxes/judging.h"

#include <format>
#include <ranges>

namespace oodscope {
namespace {

const BoxRule* ruleFor(const Snapshot& snapshot, const BoxSettings& settings) {
    const BoxRule* rule = snapshot.rule ? snapshot.rule->boxes.get() : nullptr;
    return rule != nullptr && rule->settings.calibrator == settings.calibrator &&
                   rule->settings.leastScore == settings.leastScore
               ? rule
               : nullptr;
}

void chooseCalibrators(BoxStudy& study) {
    const Snapshot& snapshot = *study.tables->snapshot;
    if (const BoxRule* rule = ruleFor(snapshot, study.settings)) {
        study.calibrators.assign(study.table->images.size(),
                                 std::make_shared<const BoxCalibrator>(rule->calibrator));
        study.notes.push_back("The calibrator is that of " + snapshot.rule->name +
                              ", which may have seen these images.");
        return;
    }
    const BoxReference reference(*study.tables, *study.table, study.settings);
    if (std::string obstacle = reference.obstacle(); !obstacle.empty()) {
        study.notes.push_back(std::move(obstacle));
        return;
    }
    study.calibrators = reference.crossFit(study.settings.calibrator);
}

/// `entries` have the detector's own confidences.
BoxFigures figuresOf(std::span<const BoxEntry> entries, const BoxStudy& study) {
    const auto count = [&](BoxOutcome outcome) {
        return static_cast<std::size_t>(std::ranges::count(entries, outcome, &BoxEntry::outcome));
    };
    std::vector<JudgedBox> boxes = judgedAmong(entries);
    BoxFigures figures{{entries.size() - count(BoxOutcome::Missed), count(BoxOutcome::Matched),
                        count(BoxOutcome::False), count(BoxOutcome::Missed)},
                       reliabilityOf(boxes, study.settings.bins)};
    if (!study.calibrators.empty()) {
        for (JudgedBox& box : boxes) {
            box.confidence = study.confidenceOf(box.image, box.confidence);
        }
        figures.calibrated = reliabilityOf(boxes, study.settings.bins);
    }
    return figures;
}

void noteDoubts(BoxStudy& study) {
    const auto isOfOtherClass = [&](const BoxEntry& entry) {
        return entry.outcome == BoxOutcome::Unlabelled && study.table->images[entry.image].isLabelled();
    };
    if (const auto first = std::ranges::find_if(study.entries, isOfOtherClass);
        first != study.entries.end() && study.figures.own) {
        study.notes.push_back(std::format(
            "Kept boxes that are in no figure because the annotations lack their class: {}, such as {}.",
            std::ranges::count_if(study.entries, isOfOtherClass),
            study.inputs().classNames[first->classIndex]));
    }
    constexpr std::size_t enoughToTell = 50;
    constexpr double leastSkill = 0.15;
    if (const BoxCounts& counts = study.figures.counts;
        counts.mistaken >= enoughToTell && counts.missed >= enoughToTell && counts.recall() < leastSkill &&
        study.figures.own->precision < leastSkill && study.settings.leastIou <= BoxSettings().leastIou) {
        study.notes.emplace_back("Few boxes match. The annotations may be of other images or classes, or "
                                 "drawn before an EXIF turn, or the preprocessing may be wrong.");
    }
}

} // namespace

BoxStudy studyBoxes(BoxTablesPtr tables, const BoxTable& table, const BoxSettings& settings) {
    BoxStudy study{.tables = std::move(tables), .table = &table, .settings = settings};
    study.notes = table.notes;
    study.entries = judgeBoxes(table, settings);
    if (settings.calibrator != CalibratorKind::None) {
        chooseCalibrators(study);
    }
    study.figures = figuresOf(study.entries, study);
    std::map<std::int32_t, std::vector<BoxEntry>> byClass;
    for (BoxEntry& entry : study.entries) {
        byClass[entry.classIndex].push_back(entry);
        if (entry.outcome != BoxOutcome::Missed) {
            entry.confidence = study.confidenceOf(entry.image, entry.confidence);
        }
    }
    std::multimap<std::size_t, ClassBoxFigures, std::greater<>> byKept;
    for (const auto& [index, entries] : byClass) {
        const ClassBoxFigures own{figuresOf(entries, study), index};
        byKept.emplace(own.counts.kept, own);
    }
    std::ranges::copy(std::views::values(byKept), std::back_inserter(study.classes));
    study.imagesWithNoBox =
        static_cast<std::size_t>(std::ranges::count_if(table.images, [&](const BoxImage& image) {
            return image.found.empty() || image.found.front().score < settings.leastScore;
        }));

    noteDoubts(study);
    return study;
}

std::optional<int> binOfBox(const BoxStudy& study, const BoxEntry& entry) {
    return entry.isJudged() ? std::optional(binOf(entry.confidence, study.settings.bins)) : std::nullopt;
}

BoxCalibrator calibratorToExport(const BoxTables& tables, const BoxSettings& settings) {
    if (const BoxRule* rule = ruleFor(*tables.snapshot, settings)) {
        return rule->calibrator;
    }
    if (settings.calibrator == CalibratorKind::None) {
        return {};
    }
    const auto labelled = std::ranges::find_if(tables.tables, &BoxTable::isLabelled);
    if (labelled == tables.tables.end() || labelled->role != Role::Id) {
        throw InputError(
            "A calibrator is fitted on an id set with COCO annotations. Add those, or choose no calibrator.");
    }
    const BoxReference reference(tables, *labelled, settings);
    if (const std::string obstacle = reference.obstacle(); !obstacle.empty()) {
        throw InputError(obstacle);
    }
    return reference.fitOnAll(settings.calibrator);
}

} // namespace oodscope
