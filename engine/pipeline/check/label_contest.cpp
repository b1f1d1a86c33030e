#include "pipeline/check/label_contest.h"

#include "core/error.h"
#include "pipeline/work/scoring_job.h"

#include <cmath>
#include <map>
#include <random>

namespace oodscope {
namespace {

/// McNemar's test. Three deviations allow for the dozen candidates that are tried.
bool isClearWin(std::size_t won, std::size_t lost) {
    return won > lost && static_cast<double>(won - lost) >= 3 * std::sqrt(static_cast<double>(won + lost));
}

std::vector<std::uint32_t> without(const std::vector<std::uint32_t>& all,
                                   const std::vector<std::uint32_t>& some) {
    std::vector<std::uint32_t> rest;
    std::ranges::set_difference(all, some, std::back_inserter(rest));
    return rest;
}

bool beats(const std::vector<std::uint32_t>& right, const std::vector<std::uint32_t>& othersRight) {
    return isClearWin(without(right, othersRight).size(), without(othersRight, right).size());
}

} // namespace

LabelContest::LabelContest(const PreprocessingTrial& trial, const SetView& set,
                           std::vector<std::uint32_t> images, const Preprocessing& first,
                           std::stop_token stop)
    : trial_(trial), set_(set), stop_(std::move(stop)), images_(std::move(images)) {
    std::ranges::sort(images_);
    leader_ = answersOn(images_, *trial_.executorFor(first), first);
}

// Cohen's kappa. Always naming one class gets many images right when the labels are lopsided or swapped.
bool LabelContest::isSkilled(const Answers& answers) const {
    constexpr double leastKappa = 0.5;
    const double gain = static_cast<double>(answers.right.size()) - answers.rightByChance;
    return gain > 0 && gain >= leastKappa * (static_cast<double>(images_.size()) - answers.rightByChance);
}

LabelContest::Answers LabelContest::answersOn(const Images& images, Executor& executor,
                                              const Preprocessing& preprocessing) const {
    std::map<std::ptrdiff_t, double> labelShares;
    std::vector<WorkItem> items;
    items.reserve(images.size());
    for (const std::uint32_t index : images) {
        items.push_back({{set_.id, index}, set_.images.get()});
        labelShares[set_.labelOf(index)] += 1 / static_cast<double>(images.size());
    }
    Answers answers;
    scoreAll(executor, preprocessing, std::move(items), stop_, [&](const FinishedItem& finished) {
        if (finished.row.empty()) {
            return;
        }
        const auto logits = std::span(finished.row).first(trial_.layout.classes);
        const std::ptrdiff_t predicted = std::ranges::max_element(logits) - logits.begin();
        answers.rightByChance += labelShares[predicted];
        if (predicted == set_.labelOf(finished.item.image.index)) {
            answers.right.push_back(finished.item.image.index);
        }
    });
    std::ranges::sort(answers.right);
    return answers;
}

std::optional<LabelContest::Answers> LabelContest::winningAnswersOf(const Preprocessing& challenger) const {
    // It can win only on the leader's mistakes, so a few of those weed most challengers out cheaply.
    constexpr std::size_t screened = 18;
    const Images mistakes = without(images_, leader_.right);
    Images screen;
    std::ranges::sample(mistakes, std::back_inserter(screen), screened, std::mt19937_64(0));
    const std::unique_ptr<Executor> executor = trial_.executorFor(challenger);
    if (4 * answersOn(screen, *executor, challenger).right.size() < screen.size()) {
        return std::nullopt;
    }
    Answers answers = answersOn(images_, *executor, challenger);
    return isSkilled(answers) && beats(answers.right, leader_.right) ? std::optional(std::move(answers))
                                                                     : std::nullopt;
}

std::optional<Candidate> LabelContest::challenge(const std::vector<Candidate>& candidates) {
    std::optional<Candidate> winner;
    Answers best;
    for (const Candidate& candidate : candidates) {
        if (!isClearWin(images_.size() - rightAnswers(), 0)) {
            break;
        }
        try {
            // An earlier candidate is likelier, and keeps its place unless it too is clearly beaten.
            auto answers = winningAnswersOf(candidate.preprocessing);
            if (answers && (!winner || beats(answers->right, best.right))) {
                best = std::move(*answers);
                winner = candidate;
            }
        } catch (const std::exception&) { // The model does not take that size.
            throwIfStopped(stop_);
        }
    }
    if (winner) {
        leader_ = std::move(best);
    }
    return winner;
}

} // namespace oodscope
