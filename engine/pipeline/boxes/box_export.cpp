#include "pipeline/boxes/box_export.h"

#include "core/error.h"
#include "core/text.h"
#include "formats/atomic_file.h"
#include "pipeline/boxes/box_queries.h"
#include "pipeline/input_guard.h"
#include "store/box_exports.h"
#include "store/box_figures_json.h"

namespace oodscope {
namespace {

bool isCocoName(const std::filesystem::path& file) {
    return asciiLower(file.extension().string()) == ".json";
}

} // namespace

BoxFindings boxFindingsOn(const SnapshotPtr& snapshot, const SnapshotPtr& against) {
    const BoxSettings& settings = snapshot->boxes->settings;
    const BoxTablesPtr tables = boxTablesOf(snapshot);
    const BoxTablesPtr others = against && against->boxes ? boxTablesOf(against) : nullptr;
    BoxFindings findings{snapshot->boxes};
    for (const BoxTable& table : tables->tables) {
        if (table.role == Role::Fit) {
            continue;
        }
        BoxStudy study = studyBoxes(tables, table, settings);
        SetBoxFindings& set = findings.sets.emplace_back();
        set.set = table.set;
        set.name = table.name;
        set.images = table.images.size();
        set.labelledImages =
            static_cast<std::size_t>(std::ranges::count_if(table.images, &BoxImage::isLabelled));
        set.imagesWithNoBox = study.imagesWithNoBox;
        set.figures = std::move(study.figures);
        set.classes = std::move(study.classes);
        set.notes = std::move(study.notes);
        set.comparison = compareBoxMethods(*tables, table, settings, others.get());
        if (!findings.calibrator && table.role == Role::Id && !study.calibrators.empty()) {
            findings.calibrator = calibratorToExport(*tables, settings);
        }
    }
    return findings;
}

void exportBoxFindings(const Snapshot& snapshot, const BoxFindings& findings,
                       const std::filesystem::path& file) {
    checkIsNoInput(snapshot, file);
    replaceFile(file, [&](std::ostream& stream) { writeJson(stream, findings); });
}

void checkBoxesFile(const Snapshot& snapshot, const std::filesystem::path& file) {
    if (!snapshot.boxes) {
        throw InputError("Only a detector has boxes to export.");
    }
    const auto isJudged = [](const SetView& set) { return set.role == Role::Id || set.role == Role::Audit; };
    if (isCocoName(file) && std::ranges::count_if(snapshot.sets, isJudged) > 1) {
        throw InputError(
            "COCO results cannot tell sets apart. Keep one id or audit set, or export a .csv file.");
    }
    checkIsNoInput(snapshot, file);
}

void exportBoxes(const SnapshotPtr& snapshot, const std::filesystem::path& file) {
    checkBoxesFile(*snapshot, file);
    const BoxTablesPtr tables = boxTablesOf(snapshot);
    const BoxSettings& settings = snapshot->boxes->settings;
    if (tables->tables.empty() || tables->tables.front().role == Role::Fit) {
        throw InputError(
            "There are no boxes yet. Add id or audit images, or for a results file its annotations.");
    }
    std::vector<BoxStudy> studies;
    for (const BoxTable& table :
         std::span(tables->tables).first(isCocoName(file) ? 1 : tables->tables.size())) {
        if (table.role == Role::Fit) {
            continue;
        }
        const BoxStudy& study = studies.emplace_back(studyBoxes(tables, table, settings));
        // Scores must not pass for calibrated ones.
        if (settings.calibrator != CalibratorKind::None && study.calibrators.empty() &&
            !table.images.empty()) {
            throw InputError("The boxes of " + table.name +
                             " cannot be calibrated. Add labelled id images, or choose no calibrator.");
        }
    }
    replaceFile(file, [&](std::ostream& stream) {
        isCocoName(file) ? writeCocoResults(stream, studies.front()) : writeBoxesCsv(stream, studies);
    });
}

BoxRule boxRuleOf(const Snapshot& snapshot) {
    const BoxInputs& inputs = *snapshot.boxes;
    BoxRule rule{inputs.settings};
    rule.calibrator =
        calibratorToExport(*boxTablesOf(std::make_shared<const Snapshot>(snapshot)), inputs.settings);
    rule.classes = inputs.classNames;
    return rule;
}

} // namespace oodscope
