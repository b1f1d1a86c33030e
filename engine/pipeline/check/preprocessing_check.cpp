#include "pipeline/check/preprocessing_check.h"

#include "core/error.h"
#include "images/decode.h"
#include "images/preprocess.h"
#include "pipeline/check/label_contest.h"
#include "pipeline/work/set_labels.h"

#include <format>
#include <random>

namespace oodscope {
namespace {

constexpr std::size_t leastImages = 12;
/// On ResNets, the right normalisation gives a mismatch under 0.2 and the nearest wrong one over 0.5.
constexpr double fittingMismatch = 0.3;
constexpr double telltaleRatio = 3;

/// As many as cost what `at224` images of 224 px do, within limits.
std::vector<std::uint32_t> sampleOf(const SetView& set, bool onlyLabelled, std::size_t at224,
                                    PixelSize size) {
    std::vector<std::uint32_t> images;
    for (std::uint32_t index = 0; index < set.images->size(); ++index) {
        if (!onlyLabelled || set.labelOf(index) != noLabel) {
            images.push_back(index);
        }
    }
    std::ranges::shuffle(images, std::mt19937_64(0));
    images.resize(
        std::min(images.size(), std::clamp(at224 * 224 * 224 / size.area(), leastImages, 4 * at224)));
    return images;
}

struct Sample {
    std::vector<std::uint8_t> pixels;
    std::size_t images = 0;
    std::optional<PixelSize> ownSize; ///< When they all have one.
};

Sample decodeSample(const SetView& set, const Preprocessing& preprocessing, const std::stop_token& stop) {
    const std::size_t imageBytes = preprocessing.size.area() * Picture::channels;
    Sample sample;
    for (const std::uint32_t index : sampleOf(set, false, 32, preprocessing.size)) {
        throwIfStopped(stop);
        try {
            withPicture(set.images->root / set.images->paths[index], [&](const Picture& picture) {
                sample.pixels.resize(sample.pixels.size() + imageBytes);
                fitToInput(picture, preprocessing, std::span(sample.pixels).last(imageBytes));
                sample.ownSize = sample.images++ == 0 || sample.ownSize == picture.size
                                     ? std::optional(picture.size)
                                     : std::nullopt;
            });
        } catch (const InputError&) { // NOLINT(bugprone-empty-catch): scoring lists it.
        }
    }
    return sample;
}

class Check {
public:
    Check(const PreprocessingTrial& trial, const SetView& set, const std::stop_token& stop)
        : trial_(trial), set_(set), stop_(stop), sample_(decodeSample(set, trial.guess, stop)),
          verdict_{trial.guess} {}

    PreprocessingVerdict run() {
        if (sample_.images < leastImages) {
            return {trial_.guess, false, "There are too few images in " + set_.name + " to check it on."};
        }
        if (trial_.mismatch) {
            askFirstNorm();
        }
        if (std::vector<std::uint32_t> labelled = sampleOf(set_, true, 128, trial_.guess.size);
            labelled.size() >= leastImages) {
            askLabels(std::move(labelled));
        } else {
            say(knowsNormalisation_
                    ? "The size, framing and channel order can be checked once a set has labels."
                    : "It can be checked once a set has labels.");
        }
        return verdict_;
    }

private:
    void say(const std::string& sentence) {
        verdict_.account += (verdict_.account.empty() ? "" : " ") + sentence;
    }

    double mismatchOf(const Preprocessing& candidate) {
        throwIfStopped(stop_);
        Preprocessing asDecoded = candidate;
        asDecoded.size = trial_.guess.size;
        return trial_.mismatch(sample_.pixels, asDecoded);
    }

    void askFirstNorm() {
        const double own = mismatchOf(trial_.guess);
        if (own <= fittingMismatch) {
            knowsNormalisation_ = true;
            say("The mean and std suit the first BatchNorm's statistics on " + set_.name + ".");
            return;
        }
        for (const Candidate& candidate : otherNormalisations(trial_.guess, trial_.stated)) {
            if (mismatchOf(candidate.preprocessing) <= std::min(fittingMismatch, own / telltaleRatio)) {
                verdict_.preprocessing = candidate.preprocessing;
                knowsNormalisation_ = true;
                say(std::format("On {}, the first BatchNorm's statistics show that the model takes {}.",
                                set_.name, candidate.change));
                return;
            }
        }
        say(std::format("No usual mean and std suit the first BatchNorm's statistics on {}: the model takes "
                        "others, or was trained on other images.",
                        set_.name));
    }

    void askLabels(std::vector<std::uint32_t> images) {
        LabelContest contest(trial_, set_, std::move(images), verdict_.preprocessing, stop_);
        const auto tryOut = [&](const std::vector<Candidate>& candidates) {
            const std::size_t before = contest.rightAnswers();
            const std::optional<Candidate> winner = contest.challenge(candidates);
            if (winner) {
                verdict_.preprocessing = winner->preprocessing;
                say(std::format("With {}, the right answers rise from {} to {}.", winner->change, before,
                                contest.rightAnswers()));
            }
            return winner.has_value();
        };
        const bool triesNormalisations = !knowsNormalisation_;
        // One change can hide the worth of another, so they are tried again after each.
        for (int round = 0; round < 3; ++round) {
            const bool renormalised =
                triesNormalisations && tryOut(otherNormalisations(verdict_.preprocessing, trial_.stated));
            knowsNormalisation_ |= renormalised;
            if (!tryOut(otherLayouts(verdict_.preprocessing, trial_.stated, sample_.ownSize)) &&
                !renormalised) {
                break;
            }
        }
        verdict_.isBorneOut = knowsNormalisation_ && contest.isLeaderSkilled();
        say(std::format("It gets {} of {} images of {} right, and no usual alternative does clearly better.",
                        contest.rightAnswers(), contest.images(), set_.name));
        if (!knowsNormalisation_) {
            say("Labels alone may not tell one mean and std from another.");
        }
    }

    const PreprocessingTrial& trial_;
    const SetView& set_;
    const std::stop_token& stop_;
    Sample sample_;
    PreprocessingVerdict verdict_;
    bool knowsNormalisation_ = trial_.stated.mean && trial_.stated.std;
};

} // namespace

const SetView* setToCheckOn(std::span<const SetView* const> sets) {
    const auto worth = [](const SetView* set) {
        const bool isUsable = set->role != Role::Ood && set->origin != SetOrigin::StandIn;
        // The last two make the choice the same in whatever order the sets came.
        constexpr std::size_t plenty = 100;
        const std::size_t size = set->images->size();
        return std::tuple(isUsable, size >= leastImages, hasLabels(*set), std::min(size, plenty),
                          set->role == Role::Fit, set->role == Role::Id, size, set->images->root.native());
    };
    const auto best = std::ranges::max_element(sets, {}, worth);
    return best != sets.end() && std::get<0>(worth(*best)) ? *best : nullptr;
}

PreprocessingVerdict checkPreprocessing(const PreprocessingTrial& trial, const SetView& set,
                                        const std::stop_token& stop) {
    return Check(trial, set, stop).run();
}

} // namespace oodscope
