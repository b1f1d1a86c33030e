#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace oodscope {

struct ClassPair {
    std::int32_t label = 0;
    std::int32_t predicted = 0;

    auto operator<=>(const ClassPair&) const = default;
};

struct ConfusionCell {
    ClassPair classes;
    std::size_t count = 0;
};

/// Sparse: its size follows the images, not the square of the classes.
struct ConfusionMatrix {
    std::vector<ConfusionCell> cells;       ///< Those that hold an image, in the order of their classes.
    std::vector<std::size_t> imagesOfLabel; ///< For each class.

    std::size_t countOf(ClassPair classes) const;
    /// The classes that are a label or a prediction, ascending.
    std::vector<std::int32_t> classesInUse() const;
    /// At most `limit` classes, ascending: those of the commonest mistakes, then the others in use.
    std::vector<std::int32_t> mostConfused(std::size_t limit) const;
    std::size_t mistakes() const;
    /// The cells whose label and prediction are both among `classes`, which are ascending.
    ConfusionMatrix among(const std::vector<std::int32_t>& classes) const;
};

ConfusionMatrix countConfusions(std::vector<ClassPair> images, std::size_t classes);

} // namespace oodscope
