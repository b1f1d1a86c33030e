#include "pipeline/held_out_rates.h"

#include "metrics/cut.h"
#include "metrics/cut_noise.h"
#include "pipeline/work/id_sample.h"
#include "pipeline/work/scores_of.h"

#include <map>

namespace oodscope {
namespace {

constexpr std::size_t folds = 10;
using FoldCuts = std::array<std::optional<double>, folds>;

std::size_t foldOf(const IdImage& image) {
    constexpr std::uint64_t seed = 95;
    return partOf(image.content, folds, seed);
}

std::optional<double> cutFrom(std::span<const IdImage> sample, const ThresholdGoal& goal) {
    if (sample.empty()) {
        return std::nullopt;
    }
    const std::vector<double> scores = scoresIn(sample);
    if (const auto* cap = std::get_if<CapError>(&goal)) {
        const auto lastKept = lastScoreWithin(riskSteps(gradedIn(sample)), cap->error);
        return lastKept ? std::optional(cutDownTo(scores, *lastKept)) : std::nullopt;
    }
    const auto* keep = std::get_if<KeepShare>(&goal);
    const auto cut = keep != nullptr ? cutKeeping(scores, keep->share)
                                     : cutKeepingConfidently(scores, std::get<KeepConfidently>(goal).share);
    // Where all the images are only just enough, the real cut lies below the lowest of them too.
    return cut.value_or(cutDownTo(scores, scores.front()));
}

FoldCuts cutsWithoutEachFold(std::span<const IdImage> sample, const ThresholdGoal& goal) {
    FoldCuts cuts;
    std::vector<IdImage> others;
    for (std::size_t fold = 0; fold < folds; ++fold) {
        others.clear();
        std::ranges::copy_if(sample, std::back_inserter(others),
                             [&](const IdImage& image) { return foldOf(image) != fold; });
        cuts.at(fold) = cutFrom(others, goal);
    }
    return cuts;
}

struct Tally {
    std::size_t images = 0;
    std::size_t rejected = 0;
};

std::optional<HeldOutRate> rateOf(Tally tally, RateBasis basis, std::span<const double> scores,
                                  Estimate cut) {
    if (tally.images == 0) {
        return std::nullopt;
    }
    return HeldOutRate{basis, tally.images, tally.rejected,
                       withCutNoise(shareOf(tally.rejected, tally.images), scores, cut)};
}

RateBasis basisForId(const ThresholdGoal& goal) {
    if (std::holds_alternative<FixedCut>(goal)) {
        return RateBasis::AllImages;
    }
    return std::holds_alternative<LeastCost>(goal) ? RateBasis::ReportingHalf : RateBasis::CrossValidated;
}

/// Any score but the default, and any cut set by hand, may have been picked for its rates on the outliers.
bool mayHaveSeenOutliers(const Snapshot& snapshot, const ThresholdGoal& goal) {
    return snapshot.activeScore != 0 || snapshot.scoreSettings != ScoreSettings{} ||
           basisForId(goal) != RateBasis::CrossValidated;
}

} // namespace

HeldOutRates heldOutRates(const Snapshot& snapshot, const ThresholdGoal& goal, Estimate cut) {
    const RateBasis idBasis = basisForId(goal);
    const std::vector<IdImage> sample = idSample(snapshot);
    FoldCuts cuts;
    if (idBasis == RateBasis::CrossValidated) {
        cuts = cutsWithoutEachFold(sample, goal);
    } else {
        cuts.fill(cut.value);
    }
    Tally allId;
    std::map<SetId, Tally> idSets;
    for (const IdImage& image : sample) {
        const std::optional<double>& met = cuts.at(foldOf(image));
        if (met && !(idBasis == RateBasis::ReportingHalf && isInChoosingHalf(image.content))) {
            for (Tally* tally : {&allId, &idSets[image.set]}) {
                ++tally->images;
                tally->rejected += image.score < *met ? 1 : 0;
            }
        }
    }

    const Estimate idCut = cutAsIdMeetsIt(goal, cut);
    const auto measure = [&](std::span<const double> scores, RateBasis basis) {
        return rateOf({scores.size(), countBelow(scores, cut.value)}, basis, scores, cut);
    };
    HeldOutRates rates{rateOf(allId, idBasis, *snapshot.idScores, idCut), {}};
    for (const SetView& set : snapshot.sets) {
        if (set.role == Role::Fit) {
            rates.sets.emplace_back();
        } else if (set.role == Role::Id) {
            rates.sets.push_back(rateOf(idSets[set.id], idBasis, *set.sortedScores, idCut));
        } else if (set.role == Role::Ood && mayHaveSeenOutliers(snapshot, goal)) {
            rates.sets.push_back(measure(sortedScoresOf(set, snapshot.activeScore, ImagePart::Reporting),
                                         RateBasis::ReportingHalf));
        } else {
            rates.sets.push_back(measure(*set.sortedScores, RateBasis::AllImages));
        }
    }
    return rates;
}

std::optional<HeldOutRate> heldOutRateOf(const Snapshot& snapshot, const HeldOutRates& rates, SetId set) {
    const SetView* found = snapshot.find(set);
    return found == nullptr ? std::nullopt
                            : rates.sets[static_cast<std::size_t>(found - snapshot.sets.data())];
}

} // namespace oodscope
