#include "pipeline/check/label_contest.h"

#include "core/error.h"
#include "pipeline/work/scoring_job.h"

#include <cmath>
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

} // namespace

LabelContest::LabelContest(const PreprocessingTrial& trial, const SetView& set,
                           std::vector<std::uint32_t> images, const Preprocessing& first,
                           std::stop_token stop)
    : trial_(trial), set_(set), stop_(std::move(stop)), images_(std::move(images)) {
    std::ranges::sort(images_);
    right_ = rightAmong(images_, *trial_.executorFor(first), first);
}

LabelContest::Images LabelContest::rightAmong(const Images& images, Executor& executor,
                                              const Preprocessing& preprocessing) const {
    std::vector<WorkItem> items;
    items.reserve(images.size());
    for (const std::uint32_t index : images) {
        items.push_back({{set_.id, index}, set_.images.get()});
    }
    Images right;
    scoreAll(executor, preprocessing, std::move(items), stop_, [&](const FinishedItem& finished) {
        const std::uint32_t index = finished.item.image.index;
        const auto logits =
            std::span(finished.row).first(std::min(finished.row.size(), trial_.layout.classes));
        if (!logits.empty() && std::ranges::max_element(logits) - logits.begin() == set_.labelOf(index)) {
            right.push_back(index);
        }
    });
    std::ranges::sort(right);
    return right;
}

std::optional<LabelContest::Images> LabelContest::rightAnswersOf(const Preprocessing& challenger) const {
    // It can win only on the leader's mistakes, so a few of those weed most challengers out cheaply.
    constexpr std::size_t screened = 18;
    const Images mistakes = without(images_, right_);
    Images screen;
    std::ranges::sample(mistakes, std::back_inserter(screen), screened, std::mt19937_64(0));
    const std::unique_ptr<Executor> executor = trial_.executorFor(challenger);
    if (4 * rightAmong(screen, *executor, challenger).size() < screen.size()) {
        return std::nullopt;
    }
    Images right = rightAmong(images_, *executor, challenger);
    return isClearWin(without(right, right_).size(), without(right_, right).size())
               ? std::optional(std::move(right))
               : std::nullopt;
}

std::optional<Candidate> LabelContest::challenge(const std::vector<Candidate>& candidates) {
    std::optional<Candidate> winner;
    Images best;
    for (const Candidate& candidate : candidates) {
        if (!isClearWin(images_.size() - right_.size(), 0)) {
            break;
        }
        try {
            // An earlier candidate is likelier, and keeps its place unless it too is clearly beaten.
            auto right = rightAnswersOf(candidate.preprocessing);
            if (right &&
                (!winner || isClearWin(without(*right, best).size(), without(best, *right).size()))) {
                best = std::move(*right);
                winner = candidate;
            }
        } catch (const std::exception&) { // The model does not take that size.
            throwIfStopped(stop_);
        }
    }
    if (winner) {
        right_ = std::move(best);
    }
    return winner;
}

} // namespace oodscope
