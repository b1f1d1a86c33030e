#pragma once

#include "core/box_inputs.h"
#include "core/class_list.h"

namespace oodscope {

/// Which of the file's images each of the list's is, by the end of its path.
BoxLabels::OfSet findAnnotated(const CocoAnnotations& file, const ImageList& list);

struct CategoryMatch {
    std::vector<std::int32_t> classOfCategory; ///< Or noLabel.
    std::vector<std::string> classNames;
    std::vector<std::string> notes;
};

/// By name. A detector with no names is taken to number its classes as the file does, or else in its order.
/// `file` may be null.
CategoryMatch matchCategories(const CocoAnnotations* file, const ClassList& names, std::size_t classes);
/// By id. The classes are those of the results, and then the file's other categories.
CategoryMatch matchCategories(const CocoAnnotations* file, const CocoResults& results);

/// An image's objects under the detector's classes, on a picture that may have been resized since. None when
/// it has another shape, so that they cannot be placed.
std::optional<std::vector<TrueBox>> objectsOn(PixelSize picture, const CocoAnnotations::Image& image,
                                              std::span<const std::int32_t> classOfCategory);

} // namespace oodscope
