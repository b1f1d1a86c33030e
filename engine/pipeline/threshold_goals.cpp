#include "core/error.h"
#include "metrics/cut.h"
#include "metrics/cut_noise.h"
#include "metrics/least_cost.h"
#include "pipeline/comparison.h"
#include "pipeline/threshold.h"
#include "pipeline/work/id_sample.h"
#include "pipeline/work/scores_of.h"

#include <cmath>
#include <format>

namespace oodscope {
namespace {

std::string percent(double share) {
    return std::format("{:.6g} %", 100 * share);
}

CutChoice noCut(std::string reason) {
    return {std::nullopt, std::move(reason)};
}

CutChoice tooFew(const ThresholdGoal& goal, std::size_t needed, std::string_view what, std::size_t found) {
    return noCut(std::format("To {} takes at least {} {}, and there {} {}. Add more to an id set.",
                             describeGoal(goal), needed, what, found == 1 ? "is" : "are", found));
}

/// Stands for a resample in which no cut meets the goal.
constexpr double rejectingAll = HUGE_VAL;

struct Chooser {
    const Snapshot& snapshot;
    const std::stop_token& stop;
    const std::vector<double>& id = *snapshot.idScores;

    CutChoice operator()(KeepShare goal) const {
        const auto cut = cutKeeping(id, goal.share);
        return cut ? quantile(*cut) : tooFew(goal, scoresNeededToKeep(goal.share), "ID images", id.size());
    }

    CutChoice operator()(KeepConfidently goal) const {
        const auto cut = cutKeepingConfidently(id, goal.share);
        return cut ? quantile(*cut)
                   : tooFew(goal, scoresNeededToKeepConfidently(goal.share), "ID images", id.size());
    }

    CutChoice operator()(CapError goal) const {
        const std::vector<GradedScore> graded = gradedIn(idSample(snapshot));
        if (graded.empty()) {
            return noCut(
                "Capping the error needs labels. Add an id folder with a sub-folder for each class.");
        }
        if (const std::size_t needed = scoresNeededToCap(goal.error); graded.size() < needed) {
            return tooFew(goal, needed, "labelled ID images", graded.size());
        }
        const auto cutOf = [&](std::span<const GradedScore> images) {
            const auto lastKept = lastScoreWithin(riskSteps(images), goal.error);
            return lastKept ? cutDownTo(id, *lastKept) : rejectingAll;
        };
        const double cut = cutOf(graded);
        if (cut == rejectingAll) {
            return noCut(
                std::format("On these {} labelled ID images, no cut shows an error of {} or less with "
                            "95 % confidence. Raise the cap, add images, or try another score.",
                            graded.size(), percent(goal.error)));
        }
        const Estimate range = resampledCutRange(cut, [&](std::mt19937_64& random) {
            throwIfStopped(stop);
            return cutOf(resampled(graded, random));
        });
        return {range, cut < id.front() ? "The model meets this cap without rejecting any ID image." : ""};
    }

    CutChoice operator()(LeastCost goal) const {
        const std::vector<SetId> sets = decidingSets(snapshot);
        if (sets.empty()) {
            return noCut("Minimising the cost needs outliers. Add an ood folder.");
        }
        std::vector<IdImage> sample = idSample(snapshot);
        std::erase_if(sample, [](const IdImage& image) { return !isInChoosingHalf(image.content); });
        const std::vector<double> choosing = scoresIn(sample);
        std::vector<std::vector<double>> outliers;
        outliers.reserve(sets.size());
        for (const SetId set : sets) {
            outliers.push_back(
                sortedScoresOf(*snapshot.find(set), snapshot.activeScore, ImagePart::Choosing));
        }
        constexpr std::size_t fewestInHalf = 10;
        std::erase_if(outliers, [](const auto& scores) { return scores.size() < fewestInHalf; });
        if (choosing.size() < fewestInHalf || outliers.empty()) {
            return noCut(
                std::format("The cheapest cut is chosen on half of the images, and that half needs {} "
                            "ID images and {} outliers of one set. Add more {}.",
                            fewestInHalf, fewestInHalf, outliers.empty() ? "outliers" : "ID images"));
        }
        const auto cut = cheapestCut(choosing, outliers, goal);
        if (!cut) {
            return noCut(
                "At this outlier rate and cost, rejecting every image is cheapest. Lower one of them, "
                "or try another score.");
        }
        CutChoice choice;
        choice.cut = resampledCutRange(*cut, [&](std::mt19937_64& random) {
            throwIfStopped(stop);
            std::vector<std::vector<double>> drawn(outliers.size());
            std::ranges::transform(outliers, drawn.begin(),
                                   [&](const auto& scores) { return resampled(scores, random); });
            return cheapestCut(resampled(choosing, random), drawn, goal).value_or(rejectingAll);
        });
        if (snapshot.find(sets.front())->origin == SetOrigin::StandIn) {
            choice.remark = "It was chosen against generated stand-ins. Real outliers are harder to reject.";
        } else if (outliers.size() < sets.size()) {
            choice.remark = std::format(
                "Outlier sets with fewer than {} images in the choosing half were left out.", fewestInHalf);
        }
        return choice;
    }

    CutChoice operator()(FixedCut goal) const { return {Estimate{goal.cut, goal.cut, goal.cut}, ""}; }

    CutChoice quantile(double cut) const {
        const bool allTie = id.size() > 1 && id.front() == id.back();
        return {quantileCutRange(id, cut),
                allTie ? "Every ID image has the same score, so the cut keeps them all." : ""};
    }
};

struct Describer {
    std::string operator()(KeepShare goal) const { return std::format("keep {} of ID", percent(goal.share)); }
    std::string operator()(KeepConfidently goal) const {
        return std::format("keep {} of ID with 95 % confidence", percent(goal.share));
    }
    std::string operator()(CapError goal) const {
        return std::format("cap the error among accepted images at {}", percent(goal.error));
    }
    std::string operator()(LeastCost goal) const {
        return std::format("minimise the cost with {} outliers, where accepting one costs {:.6g}",
                           percent(goal.outlierRate), goal.acceptedOutlierCost);
    }
    std::string operator()(FixedCut goal) const { return std::format("cut at {:.6g}", goal.cut); }
};

struct Checker {
    static void requireShare(double share, std::string_view name) {
        // Nearer the ends, the images needed would outnumber any that can be counted.
        constexpr double margin = 1e-9;
        if (!(share >= margin && share <= 1 - margin)) {
            throw InputError(std::format("{} must lie between 0 and 1, not at {}.", name, share));
        }
    }
    void operator()(KeepShare goal) const { requireShare(goal.share, "The share to keep"); }
    void operator()(KeepConfidently goal) const { requireShare(goal.share, "The share to keep"); }
    void operator()(CapError goal) const { requireShare(goal.error, "The cap on the error"); }
    void operator()(LeastCost goal) const {
        requireShare(goal.outlierRate, "The outlier rate");
        if (!(goal.acceptedOutlierCost > 0 && std::isfinite(goal.acceptedOutlierCost))) {
            throw InputError("The cost of an accepted outlier must be a number above 0.");
        }
    }
    void operator()(FixedCut goal) const {
        if (!std::isfinite(goal.cut)) {
            throw InputError("The cut must be a finite number.");
        }
    }
};

} // namespace

CutChoice chooseCut(const Snapshot& snapshot, const ThresholdGoal& goal, const std::stop_token& stop) {
    checkGoal(goal);
    if (snapshot.idScores->empty() && !std::holds_alternative<FixedCut>(goal)) {
        return noCut("A threshold needs ID images. Add a folder of them that the model was not trained on.");
    }
    return std::visit(Chooser{snapshot, stop}, goal);
}

bool isQuickToChoose(const ThresholdGoal& goal) {
    return !std::holds_alternative<CapError>(goal) && !std::holds_alternative<LeastCost>(goal);
}

void checkGoal(const ThresholdGoal& goal) {
    std::visit(Checker{}, goal);
}

std::string describeGoal(const ThresholdGoal& goal) {
    return std::visit(Describer{}, goal);
}

} // namespace oodscope
