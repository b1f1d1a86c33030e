#pragma once

#include "core/box_findings.h"
#include "core/box_row.h"

namespace oodscope {

struct BoxImage {
    std::optional<ImageRef> image; ///< None when only the annotations know of it.
    std::int32_t entry = noLabel;  ///< Among the annotations' images. Without one, it has no labels.
    ContentId content{};
    PixelSize size;              ///< That its boxes refer to.
    std::vector<FoundBox> found; ///< In order of falling score, with none left out.
    std::vector<TrueBox> truth;  ///< Under the detector's classes.

    bool isLabelled() const { return entry != noLabel; }
};

/// None with a results file.
inline std::optional<BoxRow> rowOf(const Snapshot& snapshot, const BoxImage& image) {
    if (!snapshot.model) {
        return std::nullopt;
    }
    return BoxRow(snapshot.outputsOf(*snapshot.find(image.image->set), image.image->index).boxes,
                  snapshot.model->layout.boxes);
}

/// All the boxes of one set, or of a results file with no set.
struct BoxTable {
    std::optional<SetId> set;
    std::string name;
    Role role = Role::Id;
    std::vector<BoxImage> images; ///< In order of entry, and so with the unlabelled ones first.
    /// For each class. Where the annotations lack it, they cannot say that a box is false.
    std::vector<bool> isAnnotated;
    std::vector<std::string> notes;

    bool isLabelled() const { return std::ranges::any_of(images, &BoxImage::isLabelled); }
};

/// Immutable.
struct BoxTables {
    SnapshotPtr snapshot;         ///< It has boxes.
    std::vector<BoxTable> tables; ///< Those in the id role first.
};

using BoxTablesPtr = std::shared_ptr<const BoxTables>;

enum class BoxOutcome : std::uint8_t { Matched, False, Missed, InCrowd, Unlabelled };

constexpr std::string_view nameOf(BoxOutcome outcome) {
    constexpr std::array<std::string_view, 5> names{"matched", "false", "missed", "in a crowd", "unlabelled"};
    return names.at(static_cast<std::size_t>(outcome));
}

/// A row of the views: a box that is kept, or an object that was missed.
struct BoxEntry {
    std::uint32_t image = 0; ///< Into BoxTable::images.
    std::uint32_t box = 0;   ///< Into that image's `found`, or its `truth` when it is Missed.
    BoxOutcome outcome = BoxOutcome::Unlabelled;
    std::int32_t classIndex = 0;
    double confidence = 0; ///< Under the chosen calibrator.

    bool isJudged() const { return outcome == BoxOutcome::Matched || outcome == BoxOutcome::False; }
};

/// One table under some settings.
struct BoxStudy {
    BoxTablesPtr tables;
    const BoxTable* table = nullptr; ///< One of those.
    BoxSettings settings;
    std::vector<BoxEntry> entries; ///< Image after image.
    BoxFigures figures;
    std::vector<ClassBoxFigures> classes; ///< Those with an entry, the most kept first.
    std::size_t imagesWithNoBox = 0;
    /// For each image, the one that gave its confidences, and that has not seen it. Empty with none.
    std::vector<std::shared_ptr<const BoxCalibrator>> calibrators;
    std::vector<std::string> notes;

    const BoxInputs& inputs() const { return *tables->snapshot->boxes; }
    const Box& boxOf(const BoxEntry& entry) const {
        const BoxImage& image = table->images[entry.image];
        return entry.outcome == BoxOutcome::Missed ? image.truth[entry.box].box : image.found[entry.box].box;
    }
    const std::string& pathOf(const BoxImage& image) const {
        return image.image ? tables->snapshot->find(image.image->set)->images->paths[image.image->index]
                           : inputs().labels->file->images[image.entry].file;
    }
    double confidenceOf(std::size_t image, double score) const {
        return calibrators.empty() ? score : (*calibrators[image])(score);
    }
};

} // namespace oodscope
