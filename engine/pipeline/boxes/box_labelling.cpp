#include "pipeline/boxes/box_labelling.h"

#include "core/number_text.h"
#include "pipeline/labels/name_index.h"
#include "pipeline/labels/row_finder.h"

#include <format>

namespace oodscope {
namespace {

std::vector<std::int32_t> byNumber(const CocoAnnotations& file, std::size_t classes,
                                   std::vector<std::string>& notes) {
    std::vector<std::int32_t> numbers;
    for (const auto& [id, name] : file.categories) {
        if (const std::size_t number = parsed<std::size_t>(id.text).value_or(classes); number < classes) {
            numbers.push_back(static_cast<std::int32_t>(number));
        }
    }
    if (numbers.size() == file.categories.size()) {
        notes.emplace_back(
            "The detector names no classes, so each is taken for the category with its number.");
        return numbers;
    }
    numbers.assign(file.categories.size(), noLabel);
    if (numbers.size() == classes) {
        std::ranges::generate(numbers, [next = 0]() mutable { return next++; });
        notes.emplace_back(
            "The detector names no classes, so they are taken for the categories, in order of id.");
    } else {
        notes.push_back(
            std::format("The detector has {} classes and no names, and {} has {} categories with other "
                        "numbers. Give a class list.",
                        classes, file.path.filename().string(), numbers.size()));
    }
    return numbers;
}

std::vector<std::int32_t> byName(const CocoAnnotations& file, const ClassList& names,
                                 std::vector<std::string>& notes) {
    const NameIndex index(names);
    std::vector<std::int32_t> classes(file.categories.size());
    std::ranges::transform(file.categories, classes.begin(),
                           [&](const auto& category) { return index.find(category.name); });
    std::map<std::int32_t, const std::string*> firstOfClass;
    for (std::size_t category = 0; category < classes.size(); ++category) {
        const std::string& name = file.categories[category].name;
        if (const auto [earlier, isNew] = firstOfClass.emplace(classes[category], &name);
            !isNew && classes[category] != noLabel) {
            notes.push_back(std::format(
                "The categories {} and {} are taken for one class, whose boxes are exported under the first.",
                *earlier->second, name));
            break;
        }
    }
    std::size_t objects = 0;
    const std::string* first = nullptr;
    for (const CocoAnnotations::Image& image : file.images) {
        for (const TrueBox& box : image.boxes) {
            if (classes[box.classIndex] == noLabel && objects++ == 0) {
                first = &file.categories[box.classIndex].name;
            }
        }
    }
    if (first != nullptr) {
        notes.push_back(
            std::format("Objects in {} whose category is none of the detector's classes are in no figure: "
                        "{}, such as {}. If only the names differ, give a class list.",
                        file.path.filename().string(), objects, *first));
    }
    return classes;
}

} // namespace

BoxLabels::OfSet findAnnotated(const CocoAnnotations& file, const ImageList& list) {
    LabelFile table{.path = file.path};
    table.rows.reserve(file.images.size());
    for (const CocoAnnotations::Image& image : file.images) {
        table.rows.push_back({.image = image.file, .label = image.id.text});
    }
    const std::vector<std::optional<FoundRow>> found = RowFinder(table).find(list);
    // An entry goes to the image that fits it best, and to none if two fit it as well.
    std::map<std::uint32_t, std::pair<RowFit, std::size_t>> claims;
    for (const std::optional<FoundRow>& row : found) {
        if (row) {
            auto& [fit, holders] = claims[row->row];
            holders = fit < row->fit ? 1 : holders + (fit == row->fit ? 1 : 0);
            fit = std::max(fit, row->fit);
        }
    }
    BoxLabels::OfSet labels{std::vector(list.size(), noLabel)};
    for (std::size_t index = 0; index < found.size(); ++index) {
        if (const auto& row = found[index];
            row && !row->isContested && claims[row->row] == std::pair(row->fit, std::size_t{1})) {
            labels.images[index] = static_cast<std::int32_t>(row->row);
        }
    }
    if (const auto missing = std::ranges::count(labels.images, noLabel); missing > 0) {
        labels.notes.push_back(std::format("{} has no entry of their own for {} of the {} images, which have "
                                           "no labels. A file_name, such as {}, "
                                           "must be the end of one image's path.",
                                           file.path.filename().string(), missing, list.size(),
                                           file.images.front().file.substr(0, 200)));
    }
    return labels;
}

CategoryMatch matchCategories(const CocoAnnotations* file, const ClassList& names, std::size_t classes) {
    CategoryMatch match;
    match.classNames.reserve(classes);
    for (std::size_t index = 0; index < classes; ++index) {
        match.classNames.push_back(names.empty() ? std::to_string(index) : names[index].shown);
    }
    if (file == nullptr) {
        return match;
    }
    match.classOfCategory =
        names.empty() ? byNumber(*file, classes, match.notes) : byName(*file, names, match.notes);
    for (std::size_t category = 0; names.empty() && category < file->categories.size(); ++category) {
        if (const std::int32_t index = match.classOfCategory[category]; index != noLabel) {
            match.classNames[index] = file->categories[category].name;
        }
    }
    return match;
}

CategoryMatch matchCategories(const CocoAnnotations* file, const CocoResults& results) {
    CategoryMatch match{.classNames = results.categoryIds};
    if (file == nullptr) {
        return match;
    }
    std::map<std::string_view, std::int32_t> strangers;
    for (const std::string& id : results.categoryIds) {
        strangers.emplace(id, strangers.size());
    }
    for (const auto& [id, name] : file->categories) {
        const auto known = strangers.extract(id.text);
        match.classOfCategory.push_back(known ? known.mapped()
                                              : static_cast<std::int32_t>(match.classNames.size()));
        (known ? match.classNames[known.mapped()] : match.classNames.emplace_back()) = name;
    }
    if (!strangers.empty()) {
        match.notes.push_back(std::format("{} category ids of the results are not in {}, such as {}, and "
                                          "their boxes are in no figure. If the "
                                          "results count classes in place of ids, every figure is wrong.",
                                          strangers.size(), file->path.filename().string(),
                                          strangers.begin()->first.substr(0, 200)));
    }
    return match;
}

std::optional<std::vector<TrueBox>> objectsOn(PixelSize picture, const CocoAnnotations::Image& image,
                                              std::span<const std::int32_t> classOfCategory) {
    double across = 1;
    double down = 1;
    if (image.size.area() > 0) {
        across = static_cast<double>(picture.width) / image.size.width;
        down = static_cast<double>(picture.height) / image.size.height;
        // Resizing rounds each side by up to a pixel of the smaller picture.
        const double slack = 1.0 / std::min(picture.width, image.size.width) +
                             1.0 / std::min(picture.height, image.size.height);
        if (std::abs(across / down - 1) > slack) {
            return std::nullopt;
        }
    }
    std::vector<TrueBox> objects;
    for (const auto& [box, category, isCrowd] : image.boxes) {
        if (classOfCategory[category] != noLabel) {
            objects.push_back({box.scaled(across, down), classOfCategory[category], isCrowd});
        }
    }
    return objects;
}

} // namespace oodscope
