#pragma once

#include "core/box_study.h"

#include <ostream>

namespace oodscope {

/// A row for each entry.
void writeBoxesCsv(std::ostream& stream, std::span<const BoxStudy> studies);

/// Every box, kept or not, with its calibrated confidence as its score. Labelled images and their classes
/// have the annotations' ids, and the rest of such a set is left out. With no labels, paths and class numbers
/// stand in.
void writeCocoResults(std::ostream& stream, const BoxStudy& study);

} // namespace oodscope
