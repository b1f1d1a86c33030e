#include "formats/coco/coco_file.h"

#include "core/file_paths.h"
#include "formats/coco/records.h"
#include "formats/input_file.h"
#include "formats/user_text.h"

#include <algorithm>
#include <format>
#include <unordered_map>

namespace oodscope {
namespace {

namespace fs = std::filesystem;
using Places = std::unordered_map<std::string, std::int32_t>;

/// Numbers by value, and before texts.
auto orderOf(const CocoId& id) {
    const bool isCount = isDigits(id.text);
    return std::tuple(!isCount, isCount ? id.text.size() : 0, std::string_view(id.text));
}

/// Sorts the entries by id, as pycocotools does, which decides between boxes of equal score.
template <typename Entry>
Places sortById(std::vector<Entry>& entries, const char* list) {
    std::ranges::sort(entries, {}, [](const Entry& entry) { return orderOf(entry.id); });
    Places places;
    for (const Entry& entry : entries) {
        if (!places.emplace(entry.id.text, places.size()).second) {
            throw FileFault(std::format("has the id {} twice in \"{}\". Give each entry an id of its own.",
                                        inQuotes(entry.id.text), list));
        }
    }
    if (entries.empty()) {
        throw FileFault(std::format("has no \"{}\", so it is not a file of COCO annotations.", list));
    }
    return places;
}

CocoAnnotations::Image imageIn(const CocoRecord& record) {
    const auto side = [&](const char* key) {
        return record.has(key) ? static_cast<int>(std::clamp(record.number(key), 0.0, 1e9)) : 0;
    };
    CocoAnnotations::Image image{record.id("id"), record.text("file_name"),
                                 PixelSize{side("width"), side("height")}};
    std::ranges::replace(image.file, '\\', '/');
    image.file = fs::path(image.file).lexically_normal().relative_path().generic_string();
    return image;
}

Box boxIn(const CocoRecord& record) {
    const Box box = record.box();
    if (box.width < 0 || box.height < 0) {
        throw record.fault("a box of negative size", "A box is [left, top, width, height], in pixels.");
    }
    return box;
}

void requireRoom(std::size_t boxes) {
    if (boxes >= mostBoxesInImage) {
        throw beyondLimit(std::format("an image may have {} boxes at most", mostBoxesInImage));
    }
}

} // namespace

CocoKind cocoKindOf(const fs::path& file) {
    std::string head;
    try {
        constexpr std::uint64_t enough = 1 << 20;
        head = InputFile(file).head(enough);
    } catch (const std::runtime_error&) {
        return CocoKind::None;
    }
    const auto has = [&](std::string_view key) { return head.find(key) != std::string::npos; };
    const std::string_view text = trimmed(head);
    if (text.starts_with('[')) {
        return has("\"image_id\"") || trimmed(text.substr(1)) == "]" ? CocoKind::Results : CocoKind::None;
    }
    const bool isCoco = has("\"image_id\"") || (has("\"images\"") && has("\"file_name\""));
    return text.starts_with('{') && isCoco ? CocoKind::Annotations : CocoKind::None;
}

CocoAnnotations readCocoAnnotations(const fs::path& file, const std::stop_token& stop) {
    struct Annotation {
        std::string image;
        std::string category;
        TrueBox box;
    };
    return namingFile(file, [&] {
        CocoAnnotations coco;
        coco.written = fs::last_write_time(file);
        coco.path = anchored(file);
        std::vector<Annotation> annotations;
        const auto take = [&](const CocoRecord& record) {
            if (record.list == "images") {
                coco.images.push_back(imageIn(record));
            } else if (record.list == "categories") {
                coco.categories.push_back({record.id("id"), record.text("name")});
            } else if (record.list == "annotations") {
                const TrueBox box{boxIn(record), 0, record.has("iscrowd") && record.number("iscrowd") != 0};
                annotations.push_back({record.text("image_id"), record.text("category_id"), box});
            }
        };
        readCocoRecords(file, take, stop);
        const Places images = sortById(coco.images, "images");
        const Places categories = sortById(coco.categories, "categories");
        for (auto& [image, category, box] : annotations) {
            if (!categories.contains(category)) {
                throw FileFault("has an annotation whose category_id, " + inQuotes(category) +
                                ", is not among its categories. Add that category.");
            }
            // A subset is often made by cutting the list of images alone.
            if (const auto found = images.find(image); found != images.end()) {
                box.classIndex = categories.at(category);
                requireRoom(coco.images[found->second].boxes.size());
                coco.images[found->second].boxes.push_back(box);
            }
        }
        if (std::ranges::all_of(coco.images, [](const auto& image) { return image.boxes.empty(); })) {
            throw FileFault("has no box on any of its images. Choose the file with the annotations.");
        }
        return coco;
    });
}

CocoResults readCocoResults(const fs::path& file, const std::stop_token& stop) {
    return namingFile(file, [&] {
        CocoResults results;
        Places images;
        Places categories;
        const auto take = [&](const CocoRecord& record) {
            const auto [image, isNewImage] = images.emplace(record.text("image_id"), images.size());
            const auto [category, isNew] = categories.emplace(record.text("category_id"), categories.size());
            if (isNewImage) {
                results.images.push_back({.id = image->first});
            }
            if (isNew) {
                results.categoryIds.push_back(category->first);
            }
            const FoundBox box{record.box(), category->second, record.number("score")};
            if (box.score < 0 || box.score > 1) {
                throw record.fault("a score outside 0 to 1",
                                   "Calibration needs scores that are probabilities.");
            }
            requireRoom(results.images[image->second].boxes.size());
            results.images[image->second].boxes.push_back(box);
        };
        readCocoRecords(file, take, stop);
        for (CocoResults::Image& image : results.images) {
            std::ranges::stable_sort(image.boxes, std::greater{}, &FoundBox::score);
        }
        if (results.images.empty()) {
            throw FileFault("is an empty list, with no box to measure.");
        }
        results.path = anchored(file);
        return results;
    });
}

} // namespace oodscope
