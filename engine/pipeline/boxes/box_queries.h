#pragma once

#include "pipeline/boxes/box_tables.h"

// What views and exports ask of boxes. Call these off the interface thread. They throw Cancelled.
namespace oodscope {

/// `table` is one of `tables`.
BoxStudy studyBoxes(BoxTablesPtr tables, const BoxTable& table, const BoxSettings& settings);

/// Which of the diagram's bins holds it. None for one that is neither matched nor false. Quick.
std::optional<int> binOfBox(const BoxStudy& study, const BoxEntry& entry);

/// The baseline, each calibrator, Cal-DETR's modulation as a what-if, and another detector on the same
/// images. `others` may be null.
BoxComparison compareBoxMethods(const BoxTables& tables, const BoxTable& table, const BoxSettings& settings,
                                const BoxTables* others, const std::stop_token& stop = {});

/// The one to deploy: that of the threshold file in force, or else one fitted on all of the id sets. Throws
/// an InputError when it cannot be fitted.
BoxCalibrator calibratorToExport(const BoxTables& tables, const BoxSettings& settings);

} // namespace oodscope
