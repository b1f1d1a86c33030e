#include "store/box_exports.h"

#include "store/csv_cells.h"

#include <utility>

namespace oodscope {
namespace {

std::string literalOf(const CocoId& id) {
    return id.isNumber ? id.text : compactText(id.text);
}

} // namespace

void writeBoxesCsv(std::ostream& stream, std::span<const BoxStudy> studies) {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    stream << "path,set,class,x,y,width,height,score,confidence,u,modulated,outcome\n";
    for (const BoxStudy& study : studies) {
        const Snapshot& snapshot = *study.tables->snapshot;
        const bool hasLayers = snapshot.model && snapshot.model->layout.boxes.layers > 1;
        for (const BoxEntry& entry : study.entries) {
            const BoxImage& image = study.table->images[entry.image];
            const bool isFound = entry.outcome != BoxOutcome::Missed;
            const auto row = isFound && hasLayers ? rowOf(snapshot, image) : std::nullopt;
            const Box& box = study.boxOf(entry);
            writeText(stream, study.pathOf(image));
            writeText(stream, study.table->name);
            writeText(stream, study.inputs().classNames[entry.classIndex]);
            for (const double value :
                 {box.x, box.y, box.width, box.height, isFound ? image.found[entry.box].score : none,
                  isFound ? entry.confidence : none, row ? row->uncertainty(entry.box) : none,
                  row ? row->modulatedScore(entry.box) : none}) {
                writeNumber(stream, value);
            }
            stream << nameOf(entry.outcome) << '\n';
        }
    }
}

void writeCocoResults(std::ostream& stream, const BoxStudy& study) {
    const BoxInputs& inputs = study.inputs();
    const bool hasIds = study.table->isLabelled();
    std::vector<std::string> categories(inputs.classNames.size());
    for (std::size_t index = 0; index < (hasIds ? inputs.labels->classOfCategory.size() : categories.size());
         ++index) {
        if (!hasIds) {
            categories[index] = std::to_string(index);
        } else if (const std::int32_t own = inputs.labels->classOfCategory[index];
                   own != noLabel && categories[own].empty()) {
            categories[own] = literalOf(inputs.labels->file->categories[index].id);
        }
    }
    const char* before = "\n";
    stream << '[';
    for (std::size_t index = 0; index < study.table->images.size(); ++index) {
        const BoxImage& image = study.table->images[index];
        if (hasIds && !image.isLabelled()) {
            continue;
        }
        const CocoAnnotations::Image* stated = hasIds ? &inputs.labels->file->images[image.entry] : nullptr;
        const std::string id = literalOf(hasIds ? stated->id : CocoId{study.pathOf(image), false});
        const bool isResized = hasIds && stated->size.area() > 0;
        for (const auto& [own, classIndex, score] : image.found) {
            const Box box = isResized ? own.scaled(1.0 * stated->size.width / image.size.width,
                                                   1.0 * stated->size.height / image.size.height)
                                      : own;
            if (!categories[classIndex].empty()) {
                stream << std::exchange(before, ",\n") << R"({"image_id":)" << id << R"(,"category_id":)"
                       << categories[classIndex] << R"(,"bbox":)" << Json{box.x, box.y, box.width, box.height}
                       << R"(,"score":)" << Json(study.confidenceOf(index, score)) << '}';
            }
        }
    }
    stream << "\n]\n";
}

} // namespace oodscope
