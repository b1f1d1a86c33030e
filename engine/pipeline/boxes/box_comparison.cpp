#include "core/error.h"
#include "core/few_images.h"
#include "metrics/box_matching.h"
#include "metrics/image_bootstrap.h"
#include "pipeline/boxes/box_calibration.h"
#include "pipeline/boxes/box_queries.h"
#include "pipeline/boxes/judging.h"

#include <format>
#include <set>

namespace oodscope {
namespace {

using Rescoring = std::function<double(std::size_t image, std::size_t box)>;

/// The same boxes twice.
struct Pairs {
    std::vector<JudgedBox> baseline;
    std::vector<JudgedBox> method;
};

std::size_t imagesAmong(const std::vector<JudgedBox>& boxes) {
    std::set<std::size_t> images;
    for (const JudgedBox& box : boxes) {
        images.insert(box.image);
    }
    return images.size();
}

/// For each of `from`'s classes, that of `to` for the same category.
std::map<std::int32_t, std::int32_t> classesAcross(const BoxLabels& from, const BoxLabels& to) {
    std::map<std::int32_t, std::int32_t> classes;
    for (std::size_t category = 0; category < from.classOfCategory.size(); ++category) {
        classes.emplace(from.classOfCategory[category], to.classOfCategory[category]);
    }
    return classes;
}

class Comparer {
public:
    Comparer(const BoxTable& table, const BoxSettings& settings, const std::stop_token& stop)
        : table_(table), settings_(settings), stop_(stop), kept_(judgeBoxes(table, settings)) {
        std::erase_if(kept_, std::not_fn(&BoxEntry::isJudged));
    }

    BoxMethod rescored(std::string id, std::string title, const Rescoring& confidenceOf) const {
        Pairs pairs{judgedAmong(kept_)};
        pairs.method = pairs.baseline;
        for (std::size_t index = 0; index < kept_.size(); ++index) {
            pairs.method[index].confidence = confidenceOf(kept_[index].image, kept_[index].box);
        }
        BoxTable own = table_;
        for (std::size_t image = 0; image < own.images.size(); ++image) {
            std::vector<FoundBox>& found = own.images[image].found;
            for (std::size_t box = 0; box < found.size(); ++box) {
                found[box].score = confidenceOf(image, box);
            }
            std::ranges::stable_sort(found, std::greater{}, &FoundBox::score);
        }
        return measured({std::move(id), std::move(title)}, pairs, own);
    }

    /// `other` has this table's images, in order. A box's counterpart is of its class, at an IoU of 0.5.
    BoxMethod counterparts(std::string title, const BoxTable& other,
                           const std::map<std::int32_t, std::int32_t>& classes) const {
        std::vector<std::vector<const BoxEntry*>> keptOf(table_.images.size());
        for (const BoxEntry& entry : kept_) {
            keptOf[entry.image].push_back(&entry);
        }
        Pairs pairs;
        std::vector<std::int32_t> matches;
        for (const BoxEntry& entry : judgeBoxes(other, {.leastScore = 0, .leastIou = settings_.leastIou})) {
            if (entry.outcome != BoxOutcome::Missed && entry.box == 0) {
                std::vector<TrueBox> ours;
                for (const BoxEntry* own : keptOf[entry.image]) {
                    ours.push_back(
                        {table_.images[entry.image].found[own->box].box, classes.at(own->classIndex)});
                }
                matches = matchBoxes(other.images[entry.image].found, ours, 0.5);
            }
            if (entry.isJudged() && matches[entry.box] != unmatched) {
                const BoxEntry& own = *keptOf[entry.image][matches[entry.box]];
                pairs.baseline.push_back({own.confidence, own.outcome == BoxOutcome::Matched, entry.image});
                pairs.method.push_back({entry.confidence, entry.outcome == BoxOutcome::Matched, entry.image});
            }
        }
        return measured({"against", std::move(title)}, pairs, other);
    }

private:
    BoxMethod measured(BoxMethod method, const Pairs& pairs, const BoxTable& own) const {
        using Repeats = std::span<const std::uint32_t>;
        const int bins = settings_.bins;
        const auto estimate = [this](std::size_t imagesThatCount, const ResampledFigure& figure) {
            return bootstrapImages(table_.images.size(), imagesThatCount, figure, stop_);
        };
        const std::size_t withBoxes = imagesAmong(pairs.method);
        const std::size_t withObjects =
            std::ranges::count_if(own.images, [](const BoxImage& image) { return !image.truth.empty(); });
        method.boxes = pairs.method.size();
        method.noiseFloor = reliabilityOf(pairs.method, bins).value_or(BoxReliability()).noiseFloor;
        method.dEce =
            estimate(withBoxes, [&](Repeats repeats) { return resampledDEce(pairs.method, bins, repeats); });
        method.change = estimate(withBoxes, [&](Repeats repeats) {
            const std::optional<double> after = resampledDEce(pairs.method, bins, repeats);
            return after ? std::optional(*after - *resampledDEce(pairs.baseline, bins, repeats))
                         : std::nullopt;
        });
        if (const auto atCut = reliabilityOf(judgedAmong(judgeBoxes(own, settings_)), bins)) {
            method.ownBoxes = atCut->boxes;
            method.ownDEce = atCut->dEce;
        }
        const AveragePrecision precision = averagePrecisionOf(own);
        if (auto whole = precision.measure()) {
            method.averagePrecision50 = whole->atHalf;
            method.classPrecisions = std::move(whole->byClass);
        }
        method.averagePrecision = estimate(withObjects, [&](Repeats repeats) {
            const auto result = precision.measure(repeats);
            return result ? std::optional(result->mean) : std::nullopt;
        });
        return method;
    }

    const BoxTable& table_;
    const BoxSettings& settings_;
    const std::stop_token& stop_;
    std::vector<BoxEntry> kept_;
};

BoxTable labelledPartOf(BoxTable table) {
    std::erase_if(table.images, std::not_fn(&BoxImage::isLabelled));
    return table;
}

/// The other detector's boxes for the table's images. None while it lacks one of them.
std::optional<BoxTable> alignedWith(const BoxTable& table, const BoxTables& others) {
    const auto found = std::ranges::find(others.tables, table.set, &BoxTable::set);
    if (found == others.tables.end()) {
        return std::nullopt;
    }
    BoxTable aligned{.isAnnotated = found->isAnnotated, .notes = found->notes};
    for (const BoxImage& image : table.images) {
        const auto own = std::ranges::lower_bound(found->images, image.entry, {}, &BoxImage::entry);
        if (own == found->images.end() || own->entry != image.entry) {
            return std::nullopt;
        }
        // A results file has its boxes on the annotations' size, and a model on the picture's.
        BoxImage& placed = aligned.images.emplace_back(*own);
        if (placed.size != image.size && placed.size.area() > 0 && image.size.area() > 0) {
            const auto scale = [&](auto& some) {
                some.box = some.box.scaled(1.0 * image.size.width / placed.size.width,
                                           1.0 * image.size.height / placed.size.height);
            };
            std::ranges::for_each(placed.found, scale);
            std::ranges::for_each(placed.truth, scale);
        }
    }
    return aligned;
}

void noteDifferences(BoxComparison& comparison, const std::string& name, const BoxTable& table,
                     const BoxTable& other) {
    for (const std::string& note : other.notes) {
        if (std::ranges::find(table.notes, note) == table.notes.end()) {
            comparison.notes.push_back(std::format("{}: {}", name, note));
        }
    }
    const std::size_t ours = comparison.methods.front().classPrecisions.size();
    if (const std::size_t theirs = comparison.methods.back().classPrecisions.size(); theirs != ours) {
        comparison.notes.push_back(
            std::format("The AP of {} is over {} classes, and that of {} over {}, so they do not compare.",
                        name, theirs, comparison.methods.front().title, ours));
    }
    comparison.notes.push_back("If " + name + " was trained on these images, its figures will mislead.");
}

} // namespace

BoxComparison compareBoxMethods(const BoxTables& tables, const BoxTable& table, const BoxSettings& settings,
                                const BoxTables* others, const std::stop_token& stop) {
    const BoxTable labelled = labelledPartOf(table);
    if (labelled.images.empty()) {
        return {};
    }
    const Snapshot& snapshot = *tables.snapshot;
    const Comparer compare(labelled, settings, stop);
    const auto scoreOf = [&](std::size_t image, std::size_t box) {
        return labelled.images[image].found[box].score;
    };
    BoxComparison comparison;
    comparison.methods.push_back(compare.rescored("baseline", "Baseline", scoreOf));
    comparison.methods.back().change.reset();
    if (const std::optional<Estimate>& dEce = comparison.methods.back().dEce; dEce && !hasInterval(*dEce)) {
        comparison.notes.push_back(std::format("An interval needs boxes on at least {} labelled images.",
                                               fewestImagesForAnInterval));
    }

    const BoxReference reference(tables, table, settings);
    const std::string obstacle = reference.obstacle();
    comparison.notes.push_back(obstacle.empty() ? reference.account() : obstacle);
    for (const CalibratorKind kind :
         {CalibratorKind::Temperature, CalibratorKind::Platt, CalibratorKind::Isotonic}) {
        if (obstacle.empty()) {
            const BoxReference::Calibrators all = reference.crossFit(kind);
            // A table's unlabelled images come first.
            const auto own = std::span(all).last(labelled.images.size());
            comparison.methods.push_back(compare.rescored(
                std::string(nameOf(kind)), std::string(titleOf(kind)),
                [&](std::size_t image, std::size_t box) { return (*own[image])(scoreOf(image, box)); }));
        }
    }
    if (snapshot.model && snapshot.model->layout.boxes.layers > 1) {
        comparison.methods.push_back(
            compare.rescored("modulated", "Modulated (what-if)", [&](std::size_t image, std::size_t box) {
                return rowOf(snapshot, labelled.images[image])->modulatedScore(box);
            }));
    }
    if (others != nullptr) {
        const BoxInputs& theirs = *others->snapshot->boxes;
        const BoxLabels& labels = *snapshot.boxes->labels;
        const bool sharesLabels = theirs.labels && theirs.labels->file->path == labels.file->path &&
                                  theirs.labels->file->written == labels.file->written;
        if (const std::optional<BoxTable> aligned =
                sharesLabels ? alignedWith(labelled, *others) : std::nullopt) {
            // Beside the model that it was tuned from, "Baseline" would be read as that other one.
            comparison.methods.front().title = snapshot.boxes->name;
            comparison.methods.push_back(
                compare.counterparts(theirs.name, *aligned, classesAcross(labels, *theirs.labels)));
            noteDifferences(comparison, theirs.name, table, *aligned);
        } else {
            comparison.notes.push_back(theirs.name +
                                       " is not compared, as it has no boxes yet for some of these images.");
        }
    }
    return comparison;
}

} // namespace oodscope
