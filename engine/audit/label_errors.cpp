#include "audit/label_errors.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_map>

namespace oodscope {
namespace {

constexpr std::size_t mostRivals = 9;
constexpr std::size_t mostAbsentRivals = 2;
constexpr std::size_t rounds = 40;
/// How many images' weight the overall rate has against a class's own flips. The last means uniform noise.
constexpr std::array poolings{50.0, 200.0, 800.0, 3200.0, 1e9};

/// In the cautious reading, the share of images whose evidence tells no more than their predicted class does.
/// No labels can tell a classifier's confident mistakes from their own errors.
constexpr double cautiousBlindShare = 0.15;

/// What speaks for a class: its logit, the logarithms of its votes and of its share, and its being absent
/// from the labels.
constexpr std::size_t kindsOfEvidence = 4;
using Weights = std::array<double, kindsOfEvidence>;
constexpr Weights usualWeights{0.7, 0.5, 0, -3};

/// A class that an image may truly be of.
struct Candidate {
    std::int32_t truth = 0;
    std::uint32_t flip = 0; ///< The cell for this class under the image's label.
    std::array<float, kindsOfEvidence> evidence{};
    std::uint32_t confusion = 0; ///< And under its predicted class.
    double posterior = 0;
    double foreseenPosterior = 0; ///< The part of it that is no blind mistake.

    bool isAbsent() const { return evidence.back() != 0; }
};

class NoiseModel {
public:
    NoiseModel(std::span<const LabelledImage> images, std::size_t classes, double blindShare)
        : blindShare_(blindShare), shares_(classes), truths_(classes) {
        for (const LabelledImage& image : images) {
            shares_[image.label] += 1 / static_cast<double>(images.size());
        }
        std::unordered_map<std::uint64_t, std::uint32_t> cells;
        const auto cellOf = [&](std::int32_t truth, std::int32_t other) {
            return cells.emplace(truth * classes + other, cells.size()).first->second;
        };
        timesPredicted_.resize(classes);
        for (const LabelledImage& image : images) {
            starts_.push_back(candidates_.size());
            const std::vector<std::int32_t> weighed = classesToWeigh(image);
            const std::int32_t predicted =
                std::ranges::max(weighed, {}, [&](std::int32_t truth) { return image.logits[truth]; });
            for (const std::int32_t truth : weighed) {
                candidates_.push_back(candidateOf(image, truth, cellOf(truth, image.label)));
                candidates_.back().confusion = cellOf(truth, predicted);
            }
            predictions_.push_back(predicted);
            ++timesPredicted_[predicted];
        }
        starts_.push_back(candidates_.size());
        flips_.resize(cells.size());
        confusions_.resize(cells.size());
    }

    /// The label's own class comes first.
    std::span<Candidate> candidatesOf(std::size_t image) {
        return std::span(candidates_).subspan(starts_[image], starts_[image + 1] - starts_[image]);
    }

    void improve() {
        Newton newton;
        Likelihoods likelihoods{};
        std::vector<double> confusions(confusions_.size());
        for (std::size_t image = 0; image + 1 < starts_.size(); ++image) {
            weigh(image, newton, likelihoods, confusions);
        }
        confusions_ = std::move(confusions);
        step(newton);
        // Flips between certain classes are believed only when they explain the labels clearly better.
        constexpr double clearly = 3;
        for (std::size_t choice = 0; choice < poolings.size(); ++choice) {
            pooling_ =
                likelihoods[choice] >= std::ranges::max(likelihoods) - clearly ? poolings[choice] : pooling_;
        }

        countFlips();
    }

private:
    using Likelihoods = std::array<double, poolings.size()>; ///< Of the labels, as logarithms.

    struct Newton {
        Weights gradient{};
        std::array<Weights, kindsOfEvidence> curvature{};
    };

    std::vector<std::int32_t> classesToWeigh(const LabelledImage& image) const {
        std::array<std::vector<std::int32_t>, 2> rivals;
        for (std::int32_t other = 0; other < std::ssize(shares_); ++other) {
            if (other != image.label) {
                rivals[shares_[other] > 0 ? 0 : 1].push_back(other);
            }
        }
        std::vector<std::int32_t> chosen{image.label};
        for (std::size_t most = mostRivals; auto& kind : rivals) {
            const auto end = kind.begin() + static_cast<std::ptrdiff_t>(std::min(kind.size(), most));
            std::ranges::partial_sort(kind, end, std::greater(),
                                      [&](std::int32_t rival) { return image.logits[rival]; });
            chosen.insert(chosen.end(), kind.begin(), end);
            most = mostAbsentRivals;
        }
        return chosen;
    }

    Candidate candidateOf(const LabelledImage& image, std::int32_t truth, std::uint32_t flip) const {
        const auto votes = static_cast<float>(std::ranges::count(image.neighbourLabels, truth));
        const bool isAbsent = shares_[truth] == 0;
        const double share = isAbsent ? shares_[image.label] : shares_[truth];
        return {truth,
                flip,
                {image.logits[truth] - image.logits[image.label], std::log(votes + 0.5F),
                 static_cast<float>(std::log(share)), isAbsent ? 1.0F : 0.0F}};
    }

    /// The chance that an image of the candidate's class gets this label. The image itself is left out of the
    /// counts, or a lone mistake of the classifier's would vouch for itself.
    double chanceOfLabel(const Candidate& candidate, std::int32_t label, double pooling) const {
        if (candidate.isAbsent()) {
            return shares_[label];
        }
        const double overall = candidate.truth == label
                                   ? 1 - errorRate_
                                   : errorRate_ * shares_[label] / (1 - shares_[candidate.truth]);
        return (std::max(0.0, flips_[candidate.flip] - candidate.posterior) + pooling * overall) /
               (std::max(0.0, truths_[candidate.truth] - candidate.posterior) + pooling);
    }

    static void addToNewton(Newton& newton, std::span<const Candidate> candidates,
                            std::span<const double> foreseen) {
        Weights mean{};
        for (auto share = foreseen.begin(); const Candidate& candidate : candidates) {
            for (std::size_t row = 0; row < kindsOfEvidence; ++row) {
                mean[row] += *share * candidate.evidence[row];
                for (std::size_t column = 0; column < kindsOfEvidence; ++column) {
                    newton.curvature[row][column] +=
                        *share * candidate.evidence[row] * candidate.evidence[column];
                }
            }
            ++share;
        }
        for (std::size_t row = 0; row < kindsOfEvidence; ++row) {
            for (const Candidate& candidate : candidates) {
                newton.gradient[row] += candidate.foreseenPosterior * (candidate.evidence[row] - mean[row]);
            }
            for (std::size_t column = 0; column < kindsOfEvidence; ++column) {
                newton.curvature[row][column] -= mean[row] * mean[column];
            }
        }
    }

    void weigh(std::size_t image, Newton& newton, Likelihoods& likelihoods, std::vector<double>& confusions) {
        const std::span candidates = candidatesOf(image);
        std::array<double, 1 + mostRivals + mostAbsentRivals> room{};
        const std::span foreseen = std::span(room).first(candidates.size());
        std::ranges::transform(candidates, foreseen.begin(), [this](const Candidate& candidate) {
            return std::inner_product(weights_.begin(), weights_.end(), candidate.evidence.begin(), 0.0);
        });
        const double largest = std::ranges::max(foreseen);
        std::ranges::transform(foreseen, foreseen.begin(),
                               [&](double weight) { return std::exp(weight - largest); });
        const double sum = std::reduce(foreseen.begin(), foreseen.end());

        const std::int32_t label = candidates.front().truth;
        double posteriorSum = 0;
        Likelihoods chances{};
        for (auto share = foreseen.begin(); Candidate& candidate : candidates) {
            *share /= sum;
            confusions[candidate.confusion] += *share / timesPredicted_[predictions_[image]];
            const double asForeseen = (1 - blindShare_) * *share++;
            const double prior = asForeseen + blindShare_ * confusions_[candidate.confusion];
            for (std::size_t choice = 0; choice < poolings.size(); ++choice) {
                chances[choice] += prior * chanceOfLabel(candidate, label, poolings[choice]);
            }
            const double chance = chanceOfLabel(candidate, label, pooling_);
            candidate.foreseenPosterior = asForeseen * chance;
            candidate.posterior = prior * chance;
            posteriorSum += candidate.posterior;
        }
        for (std::size_t choice = 0; choice < poolings.size(); ++choice) {
            likelihoods[choice] += std::log(chances[choice]);
        }
        for (Candidate& candidate : candidates) {
            candidate.posterior /= posteriorSum;
            candidate.foreseenPosterior /= posteriorSum;
        }
        addToNewton(newton, candidates, foreseen);
    }

    /// One Newton step, solved by Gauss and Seidel's sweeps, under a prior that holds few images to the usual
    /// weights.
    void step(const Newton& newton) {
        constexpr double priorStrength = 4;
        Weights change{};
        for (int sweep = 0; sweep < 50; ++sweep) {
            for (std::size_t row = 0; row < kindsOfEvidence; ++row) {
                change[row] = 0;
                const double explained =
                    std::inner_product(change.begin(), change.end(), newton.curvature[row].begin(), 0.0);
                change[row] =
                    (newton.gradient[row] - priorStrength * (weights_[row] - usualWeights[row]) - explained) /
                    (newton.curvature[row][row] + priorStrength);
            }
        }
        // Far from the optimum a full step overshoots. The logits' weight stays positive.
        double reach = std::max(1.0, 3 * std::abs(change[0]) / weights_[0]);
        for (const double part : change) {
            reach = std::max(reach, 2 * std::abs(part));
        }
        for (std::size_t row = 0; row < kindsOfEvidence; ++row) {
            weights_[row] += change[row] / reach;
        }
    }

    void countFlips() {
        std::ranges::fill(flips_, 0);
        std::ranges::fill(truths_, 0);
        // As if two more images had been seen, of which a tenth were wrong.
        double wrong = 0.2;
        double all = 2;
        for (std::size_t image = 0; image + 1 < starts_.size(); ++image) {
            const std::span candidates = candidatesOf(image);
            for (const Candidate& candidate : candidates) {
                flips_[candidate.flip] += candidate.posterior;
                truths_[candidate.truth] += candidate.posterior;
                all += candidate.isAbsent() ? 0 : candidate.posterior;
                wrong += candidate.isAbsent() || &candidate == candidates.data() ? 0 : candidate.posterior;
            }
        }
        errorRate_ = std::min(wrong / all, 0.5);
    }

    double blindShare_;
    std::vector<std::int32_t> predictions_;
    std::vector<double> timesPredicted_;
    std::vector<double> confusions_; ///< The mean chance of a true class, by predicted class.
    std::vector<double> shares_;     ///< Of each class among the labels.
    std::vector<Candidate> candidates_;
    std::vector<std::size_t> starts_;
    Weights weights_ = usualWeights;
    double errorRate_ = 0.02;

    double pooling_ = poolings.back();
    std::vector<double> flips_;  ///< Expected images, by true class and label.
    std::vector<double> truths_; ///< And by true class.
};

} // namespace

std::vector<LabelVerdict> judgeLabels(std::span<const LabelledImage> images, std::size_t classes,
                                      const JobControl& control) {
    const auto fitted = [&](double blindShare, const JobControl& part) {
        NoiseModel model(images, classes, blindShare);
        for (std::size_t round = 0; round < rounds; ++round) {
            part.reach(round, rounds);
            model.improve();
        }
        return model;
    };
    NoiseModel plain = fitted(0, control.part(0, 0.5));
    NoiseModel cautious = fitted(cautiousBlindShare, control.part(0.5, 1));
    std::vector<LabelVerdict> verdicts(images.size());
    for (std::size_t image = 0; image < images.size(); ++image) {
        const std::span candidates = plain.candidatesOf(image);
        const double quality = candidates.front().posterior;
        verdicts[image] = {quality, std::max(quality, cautious.candidatesOf(image).front().posterior),
                           std::ranges::max(candidates.subspan(1), {}, &Candidate::posterior).truth};
    }
    return verdicts;
}

} // namespace oodscope
