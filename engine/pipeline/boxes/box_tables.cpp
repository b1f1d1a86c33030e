#include "pipeline/boxes/box_tables.h"

#include "core/error.h"
#include "pipeline/boxes/box_labelling.h"
#include "pipeline/boxes/results_check.h"

#include <format>
#include <unordered_map>

namespace oodscope {
namespace {

class TableMaker {
public:
    TableMaker(const Snapshot& snapshot, const std::stop_token& stop)
        : snapshot_(snapshot), inputs_(*snapshot.boxes), labels_(inputs_.labels.get()), stop_(stop) {
        if (inputs_.results) {
            for (const CocoResults::Image& image : inputs_.results->images) {
                resultsById_[image.id] = &image;
            }
        }
    }

    BoxTable ofSet(const SetView& set) const {
        const BoxLabels::OfSet* own =
            labels_ != nullptr && labels_->sets.contains(set.id) ? &labels_->sets.at(set.id) : nullptr;
        BoxTable table{set.id, set.name, set.role};
        std::vector<std::uint32_t> misshapen;
        for (std::uint32_t index = 0; index < set.images->size(); ++index) {
            throwIfStopped(stop_);
            const std::int32_t entry = own != nullptr ? own->images[index] : noLabel;
            if (inputs_.results && entry != noLabel) {
                table.images.push_back(fromResults(entry));
                table.images.back().image = {set.id, index};
            } else if (set.isScored(index)) {
                table.images.push_back(fromOutputs(set, index, entry));
                if (table.images.back().entry != entry) {
                    misshapen.push_back(index);
                }
            }
        }
        // In the order of their ids, which decides between boxes of equal score.
        std::ranges::stable_sort(table.images, {}, &BoxImage::entry);
        if (own != nullptr) {
            table.notes = own->notes;
        }
        if (!misshapen.empty()) {
            table.notes.push_back(std::format("Images that have no labels because {} states another shape "
                                              "for them: {}, first {}. Boxes must be "
                                              "drawn on the upright picture, after its EXIF orientation.",
                                              labels_->file->path.filename().string(), misshapen.size(),
                                              set.images->paths[misshapen.front()]));
        }
        return completed(std::move(table), own != nullptr);
    }

    BoxTable ofAnnotations() const {
        BoxTable table{.name = labels_->file->path.stem().string()};
        table.images.reserve(labels_->file->images.size());
        for (std::int32_t entry = 0; entry < std::ssize(labels_->file->images); ++entry) {
            throwIfStopped(stop_);
            table.images.push_back(fromResults(entry));
        }
        const auto known = static_cast<std::size_t>(
            std::ranges::count_if(table.images, [](const BoxImage& image) { return !image.found.empty(); }));
        if (known < resultsById_.size()) {
            table.notes.push_back(std::format(
                "{} of the {} images in the results are not in {}, and are in no figure.",
                resultsById_.size() - known, resultsById_.size(), labels_->file->path.filename().string()));
        }
        return completed(std::move(table), true);
    }

private:
    BoxImage fromOutputs(const SetView& set, std::uint32_t index, std::int32_t entry) const {
        const BoxRow row(snapshot_.outputsOf(set, index).boxes, snapshot_.model->layout.boxes);
        BoxImage image{ImageRef{set.id, index}, noLabel, set.columns->content[index], row.picture(),
                       boxesIn(row)};
        if (entry == noLabel) {
            return image;
        }
        if (auto objects = objectsOn(image.size, labels_->file->images[entry], labels_->classOfCategory)) {
            image.entry = entry;
            image.truth = std::move(*objects);
        }
        return image;
    }

    BoxImage fromResults(std::int32_t entry) const {
        const CocoAnnotations::Image& stated = labels_->file->images[entry];
        BoxImage image{
            .entry = entry, .content = ContentId{static_cast<std::uint64_t>(entry)}, .size = stated.size};
        image.truth = *objectsOn(stated.size, stated, labels_->classOfCategory);
        if (const auto found = resultsById_.find(stated.id.text); found != resultsById_.end()) {
            image.found = found->second->boxes;
        }
        return image;
    }

    BoxTable completed(BoxTable table, bool hasLabels) const {
        table.isAnnotated.resize(inputs_.classNames.size());
        if (!hasLabels) {
            return table;
        }
        for (const std::int32_t index : labels_->classOfCategory) {
            if (index != noLabel) {
                table.isAnnotated[index] = true;
            }
        }
        table.notes.insert(table.notes.end(), labels_->notes.begin(), labels_->notes.end());
        if (inputs_.results) {
            checkResults(table);
        }
        return table;
    }

    const Snapshot& snapshot_;
    const BoxInputs& inputs_;
    const BoxLabels* labels_;
    const std::stop_token& stop_;
    std::unordered_map<std::string_view, const CocoResults::Image*> resultsById_;
};

} // namespace

BoxTablesPtr boxTablesOf(SnapshotPtr snapshot, const std::stop_token& stop) {
    const TableMaker make(*snapshot, stop);
    const BoxInputs& inputs = *snapshot->boxes;
    std::vector<BoxTable> tables;
    for (const Role role : {Role::Id, Role::Audit, Role::Ood, Role::Fit}) {
        for (const SetView& set : snapshot->sets) {
            const bool hasBoxes = !inputs.results || (inputs.labels && inputs.labels->sets.contains(set.id));
            if (set.role == role && hasBoxes) {
                tables.push_back(make.ofSet(set));
            }
        }
    }
    if (tables.empty() && inputs.results && inputs.labels) {
        tables.push_back(make.ofAnnotations());
    }
    return std::make_shared<const BoxTables>(std::move(snapshot), std::move(tables));
}

std::vector<FoundBox> boxesIn(const BoxRow& row) {
    std::vector<FoundBox> boxes(row.column(BoxRow::LogOdds).size());
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        boxes[index] = row.at(index);
    }
    return boxes;
}

} // namespace oodscope
