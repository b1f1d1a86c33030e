#pragma once

#include "core/confusion.h"
#include "core/figures.h"

#include <span>

namespace oodscope {

/// 1 − √(known ÷ all test classes)
double opennessOf(std::size_t knownClasses, std::size_t unknownClasses);

struct Oscr {
    double area = 0;
    std::vector<RocPoint> curve;
};

/// AUROC's pair count, with each misclassified ID image lost to every outlier. `right` has the scores of the
/// others among the `idImages`. Both are sorted ascending, and there are ID images and outliers.
Oscr measureOscr(std::span<const double> right, std::size_t idImages, std::span<const double> outliers);

/// The mean F1 over the classes that are a label or a prediction. There is an image.
double macroF1(std::span<const ClassPair> images, std::size_t classes);

} // namespace oodscope
