#include "pipeline/cut_study.h"

#include "metrics/cut.h"
#include "pipeline/work/id_sample.h"
#include "pipeline/work/set_labels.h"

#include <format>
#include <map>

namespace oodscope {
namespace {

struct ClassScores {
    std::vector<double> scores;
    std::shared_ptr<PickedImages> members = std::make_shared<PickedImages>();
};

struct SetClasses {
    bool byLabel = false;
    std::map<std::int32_t, ClassScores> classes;
};

struct RankedImage {
    double score = 0;
    ImageRef image;

    auto operator<=>(const RankedImage&) const = default;
};

SetClasses classesOf(const Snapshot& snapshot, const SetView& set) {
    SetClasses grouped;
    grouped.byLabel = hasLabels(set);
    for (std::uint32_t index = 0; index < set.images->size(); ++index) {
        if (set.isScored(index)) {
            ClassScores& group =
                grouped.classes[grouped.byLabel ? set.labelOf(index) : set.columns->predicted[index]];
            group.scores.push_back(set.columns->scores[snapshot.activeScore][index]);
            group.members->images.push_back({set.id, index});
        }
    }
    for (auto& [classIndex, group] : grouped.classes) {
        std::ranges::sort(group.scores);
        group.members->title =
            classIndex == noLabel
                ? "No label"
                : std::format("{} {}", grouped.byLabel ? "Labelled" : "Predicted",
                              snapshot.classNames->at(static_cast<std::size_t>(classIndex)));
    }
    return grouped;
}

std::vector<RiskPoint> thinnedCurve(std::span<const RiskStep> steps, std::span<const double> id) {
    constexpr std::size_t mostPoints = 500;
    std::vector<RiskPoint> curve;
    std::size_t nextDrawn = 0;
    for (const RiskStep& step : steps) {
        const std::size_t total = steps.back().accepted;
        if (step.accepted >= nextDrawn || step.accepted == total) {
            curve.push_back({cutDownTo(id, step.score),
                             static_cast<double>(step.accepted) / static_cast<double>(total),
                             shareOf(step.wrong, step.accepted)});
            nextDrawn = step.accepted + (total + mostPoints - 1) / mostPoints;
        }
    }
    return curve;
}

} // namespace

struct CutStudy::Orderings {
    std::vector<RiskStep> steps;
    std::vector<RiskPoint> curve;
    std::map<SetId, SetClasses> sets;
    std::vector<RankedImage> ranking;
};

std::optional<Estimate> Accuracy::share() const {
    return images == 0 ? std::nullopt : std::optional(shareOf(images - wrong, images));
}

CutStudy::CutStudy(SnapshotPtr snapshot) : snapshot_(std::move(snapshot)) {
    auto built = std::make_shared<Orderings>();
    built->steps = riskSteps(gradedIn(idSample(*snapshot_)));
    built->curve = thinnedCurve(built->steps, *snapshot_->idScores);
    for (const SetView& set : snapshot_->sets) {
        if (set.role == Role::Fit) {
            continue;
        }
        built->sets[set.id] = classesOf(*snapshot_, set);
        for (std::uint32_t index = 0; index < set.images->size(); ++index) {
            if (set.isScored(index)) {
                built->ranking.push_back(
                    {set.columns->scores[snapshot_->activeScore][index], {set.id, index}});
            }
        }
    }
    std::ranges::sort(built->ranking);
    orderings_ = std::move(built);
}

AccuracyAtCut CutStudy::accuracyAt(double cut) const {
    const std::vector<RiskStep>& steps = orderings_->steps;
    const RiskStep kept = riskAt(steps, cut);
    const RiskStep all = steps.empty() ? RiskStep() : steps.back();
    return {{kept.accepted, kept.wrong},
            {all.accepted - kept.accepted, all.wrong - kept.wrong},
            {all.accepted, all.wrong}};
}

const std::vector<RiskPoint>& CutStudy::riskCurve() const {
    return orderings_->curve;
}

ClassRejections CutStudy::classesAt(SetId set, double cut) const {
    const auto found = orderings_->sets.find(set);
    if (found == orderings_->sets.end()) {
        return {};
    }
    ClassRejections rejections{found->second.byLabel, {}};
    for (const auto& [classIndex, group] : found->second.classes) {
        rejections.classes.push_back(
            {classIndex, group.scores.size(), countBelow(group.scores, cut), group.members});
    }
    std::ranges::stable_sort(rejections.classes, [](const ClassRejection& one, const ClassRejection& other) {
        return one.flagged * other.images > other.flagged * one.images;
    });
    return rejections;
}

NearCut CutStudy::imagesNear(double cut, std::size_t mostEachSide) const {
    const std::vector<RankedImage>& ranking = orderings_->ranking;
    const auto below = static_cast<std::size_t>(
        std::ranges::lower_bound(ranking, cut, {}, &RankedImage::score) - ranking.begin());
    NearCut near;
    for (std::size_t step = 0; step < mostEachSide; ++step) {
        if (step < below) {
            near.flagged.push_back(ranking[below - 1 - step].image);
        }
        if (below + step < ranking.size()) {
            near.accepted.push_back(ranking[below + step].image);
        }
    }
    return near;
}

} // namespace oodscope
