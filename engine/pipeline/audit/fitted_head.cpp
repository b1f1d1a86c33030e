#include "pipeline/audit/fitted_head.h"

#include "audit/linear_head.h"
#include "core/check_images.h"
#include "pipeline/audit/corpus.h"
#include "pipeline/audit/remembered.h"

#include <format>

namespace oodscope {
namespace {

using Labels = std::vector<std::vector<std::int32_t>>;

constexpr std::size_t fewestImages = 20;

/// The hash covers all that the logits depend on, so the cache can hold them like any model's.
ModelInfo infoOf(const Snapshot& snapshot, const HeadPlan& plan, const Labels& labels) {
    const ModelInfo& own = *snapshot.model;
    KeyMaker key("head 1 " + std::to_string(plan.classes.size()));
    std::string teachers;
    for (std::size_t place = 0; const SetView& set : snapshot.sets) {
        key.add(std::span(set.columns->content));
        key.add(std::span(labels[place]).first(plan.teaches[place] ? labels[place].size() : 0));
        teachers += plan.teaches[place++] ? (teachers.empty() ? "" : ", ") + set.name : "";
    }
    ModelInfo info{.name = own.name,
                   .path = own.path,
                   .format = own.format,
                   .architecture = own.architecture,
                   .head = "cross-validated linear",
                   .hash = own.hash + "+" + hexOf(key.key()),
                   .parameters = own.parameters,
                   .layout = {.classes = plan.classes.size(), .features = own.layout.features},
                   .decomposition = Decomposition::Derived,
                   .preprocessing = own.preprocessing,
                   .preprocessingOrigin = own.preprocessingOrigin,
                   .preprocessingCheck = own.preprocessingCheck,
                   .precision = own.precision,
                   .device = own.device};
    info.notes.push_back(
        std::format("Its head is fitted on the labels of {}. Each image is judged by one of {} heads, "
                    "which saw neither it nor its copies.",
                    teachers, headFolds));
    // There is no one head to check, so only the features mean anything here.
    for (int image = 0; image < checkImageCount; ++image) {

        info.checkRows.resize(info.checkRows.size() + info.layout.classes, 1);
        std::ranges::copy(checkOutputs(own.layout, own.checkRows, image).features,
                          std::back_inserter(info.checkRows));
    }
    return info;
}

Digest keyOf(std::size_t set, std::size_t index) {
    return {set, partOf(ContentId{index}, std::numeric_limits<std::uint64_t>::max(), set)};
}

bool recall(FittedHead& head, const Snapshot& snapshot) {
    bool isWhole = true;
    for (const SetView& set : snapshot.sets) {
        const std::size_t place = head.locations.size();
        auto& locations = head.locations.emplace_back(set.images->size());
        for (std::size_t index = 0; isWhole && index < locations.size(); ++index) {
            locations[index] = head.outputs.findCached(keyOf(place, index));
            isWhole = locations[index] || !set.isScored(index);
        }
    }
    return isWhole;
}

class Fitter {
public:
    Fitter(const Snapshot& snapshot, const Labels& labels, FittedHead& head, const JobControl& control)
        : snapshot_(snapshot), labels_(labels), head_(head), corpus_(corpusOf(snapshot, control)) {}

    /// Each node teaches once, so that many copies weigh no more than one.
    std::array<LabelledPoints, headFolds> folds() const {
        std::vector<std::optional<std::size_t>> teacherOfNode(corpus_.nodes());
        for (std::size_t image = corpus_.images.size(); image-- > 0;) {
            if (head_.plan.teaches[placeOf(image)] && labelOf(image) != noLabel) {
                teacherOfNode[corpus_.nodeOf[image]] = image;
            }
        }
        std::erase(teacherOfNode, std::nullopt);
        if (teacherOfNode.size() < fewestImages) {
            throw InputError(
                std::format("A head needs at least {} different labelled images, and there are {}.",
                            fewestImages, teacherOfNode.size()));
        }
        std::array<LabelledPoints, headFolds> all;
        all.fill({Points{head_.info.layout.features}, {}});
        for (const std::optional<std::size_t>& image : teacherOfNode) {
            all[foldOf(*image)].points.rows.push_back(featuresOf(*image));
            all[foldOf(*image)].labels.push_back(labelOf(*image));
        }
        return all;
    }

    void judge(std::size_t fold, const LinearHead& linear, const JobControl& control) {
        const OutputLayout& layout = head_.info.layout;
        Points points{layout.features};
        std::vector<std::size_t> images;
        for (std::size_t image = 0; image < corpus_.images.size(); ++image) {
            if (foldOf(image) == fold) {
                images.push_back(image);
                points.rows.push_back(featuresOf(image));
            }
        }
        std::vector<float> logits;
        std::vector<float> row(layout.rowWidth());
        for (std::size_t point = 0; point < points.size(); ++point) {
            if (point % pointsPerBlock == 0) {
                control.reach(point, points.size());
                logits = linear.logitsOf(points, point, pointsPerBlock);
            }
            std::copy_n(
                points.rows[point], layout.features,
                std::copy_n(&logits[point % pointsPerBlock * layout.classes], layout.classes, row.begin()));
            const std::size_t place = placeOf(images[point]);
            const std::size_t index = corpus_.images[images[point]].index;
            head_.locations[place][index] =
                head_.outputs.add(keyOf(place, index), snapshot_.sets[place].columns->content[index], row);
        }
    }

private:
    std::size_t placeOf(std::size_t image) const {
        return snapshot_.find(corpus_.images[image].set) - snapshot_.sets.data();
    }
    std::int32_t labelOf(std::size_t image) const {
        return labels_[placeOf(image)][corpus_.images[image].index];
    }

    const float* featuresOf(std::size_t image) const {
        return snapshot_.outputsOf(snapshot_.sets[placeOf(image)], corpus_.images[image].index)
            .features.data();
    }

    /// Images that teach nothing get one head too, so that their scores can be set beside the rest.
    std::size_t foldOf(std::size_t image) const {
        constexpr std::uint64_t seed = 5;
        const std::size_t first = corpus_.firstOfNode[corpus_.nodeOf[image]];
        return partOf(snapshot_.sets[placeOf(first)].columns->content[corpus_.images[first].index], headFolds,
                      seed);
    }

    const Snapshot& snapshot_;
    const Labels& labels_;
    FittedHead& head_;
    Corpus corpus_;
};

} // namespace

FittedHead fitHead(const Snapshot& snapshot, HeadPlan plan, const Labels& labels, const JobControl& control) {
    const ModelInfo info = infoOf(snapshot, plan, labels);
    FittedHead head{info, std::move(plan), OutputStore(info, usesCache(snapshot)), {}};
    if (recall(head, snapshot)) {
        return head;
    }
    Fitter fitter(snapshot, labels, head, control.part(0, 0.6));
    const auto linear = crossValidateHeads(fitter.folds(), info.layout.classes, control.part(0.6, 0.9));
    for (std::size_t fold = 0; fold < headFolds; ++fold) {
        const double done = 0.9 + 0.1 * static_cast<double>(fold) / headFolds;
        fitter.judge(fold, linear[fold], control.part(done, done + 0.1 / headFolds));
    }
    head.outputs.seal();
    return head;
}

} // namespace oodscope
