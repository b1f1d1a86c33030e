#include "audit/label_errors.h"
#include "audit/quality.h"
#include "core/review.h"
#include "pipeline/analysis/scored_rows.h"
#include "pipeline/audit/checks.h"
#include "pipeline/audit/head_plan.h"
#include "pipeline/labels/class_naming.h"
#include "pipeline/work/set_labels.h"

#include <format>
#include <map>
#include <set>

namespace oodscope {
namespace {

constexpr std::size_t fewestLabels = 30;
/// With fewer, the head that judges an image may never have seen its class.
constexpr std::size_t fewestInClassOfHead = 5;

/// Copies count once. `classOf` gives an image's class, or noLabel.
std::vector<std::size_t> countDifferent(const SetView& set, const SetAudit& audit, std::size_t classes,
                                        const std::function<std::int32_t(std::size_t)>& classOf) {
    std::vector<std::pair<std::int32_t, std::uint32_t>> seen;
    for (const std::uint32_t index : scoredImagesOf(*set.columns)) {
        if (classOf(index) != noLabel) {
            seen.emplace_back(classOf(index), audit.node[index]);
        }
    }
    std::ranges::sort(seen);
    std::vector<std::size_t> counts(classes);
    for (const auto& entry : std::span(seen.begin(), std::ranges::unique(seen).begin())) {
        ++counts[entry.first];
    }
    return counts;
}

/// Labels count as classes here even when they are not the model's.
void findThinClasses(const Snapshot& snapshot, const SetView& set, SetAudit& audit) {
    const std::vector<std::string>& names = labelNamesOf(snapshot, set);
    if (names.size() < 2 || (!set.fileLabels && areNoClasses(names))) {
        return;
    }
    const auto classOf = [&](std::size_t index) { return givenNameOf(snapshot, set, index); };
    const std::vector<std::size_t> counts = countDifferent(set, audit, names.size(), classOf);
    const std::vector<bool> thin = thinClasses(counts);
    for (std::size_t name = 0; name < names.size(); ++name) {
        if (thin[name]) {
            audit.thinClasses.emplace_back(names[name], counts[name]);
        }
    }
    for (const std::uint32_t index : scoredImagesOf(*set.columns)) {
        audit.findings[index].add(Finding::ThinClass, classOf(index) != noLabel && thin[classOf(index)]);
    }
}

class LabelChecker {
public:
    LabelChecker(const Snapshot& snapshot, const Corpus& corpus, const NeighbourGraph& graph)
        : snapshot_(snapshot), graph_(graph), labelOfNode_(corpus.nodes(), noLabel),
          taughtInClass_(snapshot.model->layout.classes) {
        const bool hasReference = std::ranges::any_of(
            snapshot.sets, [](const SetView& set) { return isReferenceRole(set.role) && hasLabels(set); });
        std::vector<std::int32_t> taught(corpus.nodes(), noLabel);
        for (std::size_t image = 0; image < corpus.images.size(); ++image) {
            const SetView& set = *snapshot.find(corpus.images[image].set);
            std::int32_t& label = labelOfNode_[corpus.nodeOf[image]];
            label = label == noLabel ? set.labelOf(corpus.images[image].index) : label;
            if (teachesHead(set.role, hasReference) && taught[corpus.nodeOf[image]] == noLabel) {
                taught[corpus.nodeOf[image]] = set.labelOf(corpus.images[image].index);
            }
        }
        for (const std::int32_t label : taught) {
            if (label != noLabel) {
                ++taughtInClass_[label];
            }
        }
    }

    void check(const SetView& set, SetAudit& audit, const JobControl& control) const {
        std::vector<std::uint32_t> indices = scoredImagesOf(*set.columns);
        std::erase_if(indices, [&](std::uint32_t index) {
            const std::int32_t label = set.labelOf(index);
            return label == noLabel ||
                   (snapshot_.isHeadFitted && taughtInClass_[label] < fewestInClassOfHead);
        });
        std::vector<LabelledImage> images;
        // Copies under one label are one piece of evidence.
        std::map<std::pair<std::uint32_t, std::int32_t>, std::size_t> placeOf;
        for (const std::uint32_t index : indices) {
            if (placeOf.try_emplace({audit.node[index], set.labelOf(index)}, images.size()).second) {
                images.push_back({snapshot_.outputsOf(set, index).logits.data(), set.labelOf(index),
                                  labelsNear(audit.node[index])});
            }
        }
        audit.labelNote = whyNotChecked(set, images);
        if (!audit.labelNote.empty()) {
            return;
        }
        audit.areLabelsChecked = true;
        const std::vector<LabelVerdict> verdicts = judgeLabels(images, taughtInClass_.size(), control);
        for (const std::uint32_t index : indices) {
            const LabelVerdict& verdict = verdicts[placeOf.at({audit.node[index], set.labelOf(index)})];
            audit.labelQuality[index] = verdict.quality;
            audit.suggested[index] = verdict.suggested;
            audit.findings[index].add(Finding::LabelError, verdict.isError());
            audit.expectedLabelErrors.first += 1 - verdict.cautiousQuality;
            audit.expectedLabelErrors.second += 1 - verdict.quality;
        }
        if (!snapshot_.isHeadFitted && set.calibration->accuracy > 0.99) {
            audit.labelNote =
                "The model agrees with over 99 % of them. If it was trained on them, it hides their "
                "errors: open a general model and fit a head.";
        } else if (set.calibration->accuracy < 0.85) {
            audit.labelNote = std::format(
                "At {:.0f} % accuracy, a few wrong labels would go unseen; a stronger model sees more.",
                100 * set.calibration->accuracy);
        }
        if (indices.size() < set.counts.scored) {
            audit.labelNote +=
                std::format("{}{} of its images have no label, or too small a class, and were not checked.",
                            audit.labelNote.empty() ? "" : " ", set.counts.scored - indices.size());
        }
    }

private:
    std::vector<std::int32_t> labelsNear(std::uint32_t node) const {
        std::vector<std::int32_t> labels;
        labels.reserve(graph_.degree);
        for (const Neighbour& neighbour : graph_.of(node)) {
            labels.push_back(labelOfNode_[neighbour.point]);
        }
        return labels;
    }

    std::string whyNotChecked(const SetView& set, std::span<const LabelledImage> images) const {
        if (snapshot_.boxes) {
            return "A detector has no label for a whole image. Its most confident false boxes show what the "
                   "annotations may lack.";
        }
        if (!hasLabels(set)) {
            return set.fileLabels || set.images->folders.size() > 1
                       ? "Its labels are not the model's classes. If they are classes, fit a head to check "
                         "them."
                       : "It has no labels. They come from a sub-folder for each class, or from a label "
                         "file.";
        }
        if (snapshot_.labelOffer) {
            return "Whole labels seem to stand for other classes. Accept the mapping that is offered, or fit "
                   "a head.";
        }
        if (set.role == Role::Fit && !snapshot_.isHeadFitted) {
            return "A model hides the errors in its own training images. To check them, open a general model "
                   "and fit a head.";
        }
        std::set<std::int32_t> present;
        for (const LabelledImage& image : images) {
            present.insert(image.label);
        }
        if (images.size() < fewestLabels || present.size() < 2) {
            return std::format("The check needs {} different labelled images, of two classes or more{}.",
                               fewestLabels,
                               snapshot_.isHeadFitted
                                   ? std::format(" that taught the head {} images each", fewestInClassOfHead)
                                   : "");
        }
        const auto right = std::ranges::count_if(images, [&](const LabelledImage& image) {
            return std::ranges::max(present, {}, [&](std::int32_t rival) { return image.logits[rival]; }) ==
                   image.label;
        });
        const double accuracy = static_cast<double>(right) / static_cast<double>(images.size());
        if (!isClearlyAboveChance(accuracy, present.size())) {
            return std::format("The {} agrees with only {:.0f} % of the labels, too few to judge them by. {}",
                               snapshot_.isHeadFitted ? "head" : "model", 100 * accuracy,
                               snapshot_.isHeadFitted ? "Try another model's features."
                                                      : "Fit a head to check them.");
        }
        return {};
    }

    const Snapshot& snapshot_;
    const NeighbourGraph& graph_;
    std::vector<std::int32_t> labelOfNode_;
    std::vector<std::size_t> taughtInClass_;
};

} // namespace

void checkLabels(Audit& audit, const Snapshot& snapshot, const Corpus& corpus, const NeighbourGraph& graph,
                 const JobControl& control) {
    const LabelChecker checker(snapshot, corpus, graph);
    const auto sets = static_cast<double>(snapshot.sets.size());
    for (double done = 0; const SetView& set : snapshot.sets) {
        if (isAudited(set)) {
            findThinClasses(snapshot, set, audit.sets.at(set.id));
            checker.check(set, audit.sets.at(set.id), control.part(done / sets, (done + 1) / sets));
        }
        ++done;
    }
}

} // namespace oodscope
