#pragma once

#include "pipeline/labels/labels.h"

namespace oodscope {

struct ClassNaming {
    ClassList classes; ///< None when nothing names them.
    std::string note;
};

/// A model that names no classes takes ImageNet's names if it has 1,000, or else those of the mapping, or of
/// a set with as many labels as it has classes, in the order that torchvision's ImageFolder gives them.
ClassNaming nameClasses(ClassList own, std::size_t classCount, std::span<const LabelNames> sets,
                        const LabelMapping& mapping);

/// Whether they are dates, cameras or the parts of a dataset.
bool areNoClasses(std::span<const std::string> folders);

} // namespace oodscope
