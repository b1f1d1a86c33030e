// Which scores a ScoreBoard works out next, and the job that does it.
#include "model/threads.h"
#include "pipeline/work/score_board.h"
#include "score/method.h"

#include <format>

namespace oodscope {

bool ScoreBoard::recallFits() {
    const std::optional<KeptResults> kept = job_ ? std::nullopt : run_.keptResults(sets_);
    if (!kept) {
        return false;
    }
    std::vector<SetAtHand> sets;
    for (const SetResults& set : sets_) {
        sets.push_back({set.view(), set.columns()});
    }
    const std::uint64_t scalesBefore = scales_;
    for (std::size_t score = 0; score < entries_.size(); ++score) {
        const bool isWanted = score == 0 || score == choices_.chosen || choices_.isRequested(score);
        if (!isWanted || methodOf(score).kind() != ScoreKind::Fitted || !isStartable(score)) {
            continue;
        }
        if (auto analysis =
                kept->recallFit(score, choices_.settings, run_.info(), sets, referenceRoleOf(run_, sets_))) {
            adopt(std::move(*analysis));
        }
    }
    return scales_ != scalesBefore;
}

void ScoreBoard::work(const std::function<Snapshot()>& snapshot) {
    const std::vector<std::size_t> scores = job_ ? std::vector<std::size_t>() : nextScores();
    if (scores.empty()) {
        return;
    }
    const auto analyse = [scores, state = snapshot(), reference = referenceRoleOf(run_, sets_),
                          lastLayer = run_.lastLayer(), program = run_.program(),
                          done = entries_[scores.front()].analysis](const JobControl& control) {
        switch (methodOf(scores.front()).kind()) {
        case ScoreKind::Pooled:
            return std::vector{analysePooled(state, scores.front(), control)};
        case ScoreKind::Perturbing:
            return std::vector{analysePerturbing(state, done, *program, control)};
        default:
            return analyseFitted(state, scores, reference, lastLayer, control);
        }
    };
    const bool modelIsIdle = sets_.totals().waiting == 0;
    // Narrow rows make many small products, on which threads spend longer waiting for each other than
    // working.
    const bool gainsFromThreads = run_.info().layout.features > 256;
    job_.emplace(scores, analyse, modelIsIdle && gainsFromThreads ? coreBudget() : 1, wake_);
    // A quick job is waited for, so that a live parameter does not show another score for a moment.
    if (job_->worksOn(choices_.chosen)) {
        job_->hasEnded(std::chrono::milliseconds(modelIsIdle ? 300 : 0));
    }
}

void ScoreBoard::halt() {
    if (job_) {
        std::vector<Analysis> analyses = job_->finish();
        job_.reset();
        for (Analysis& analysis : analyses) {
            adopt(std::move(analysis));
        }
    }
}

void ScoreBoard::report(Progress& progress) const {
    const std::vector<std::size_t> scores = job_ ? job_->scores() : nextScores();
    progress.subject = scores.size() == 1 ? std::string(methodOf(scores.front()).title)
                                          : std::format("{} scores", scores.size());
    progress.analysed = job_ ? job_->progress() : 0;
}

bool ScoreBoard::isUnfinished(std::size_t score) const {
    const ScoreKind kind = methodOf(score).kind();
    if (kind == ScoreKind::Direct || !refusalOf(score).empty()) {
        return false;
    }
    return kind == ScoreKind::Fitted ? !entries_[score].analysis.fitted && !choices_.isRuled(score)
                                     : !entries_[score].isWhole;
}

bool ScoreBoard::isStartable(std::size_t score) const {
    const ScoreMethod& method = methodOf(score);
    const auto holdsItUp = [&](const SetResults& set) {
        const bool isRead = method.kind() != ScoreKind::Fitted ||
                            (method.needs.referenceImages && set.view().role == referenceRoleOf(run_, sets_));
        return isRead && set.view().counts.waiting > 0;
    };
    const bool hasInput = method.kind() == ScoreKind::Fitted || sets_.begin() != sets_.end();
    return isUnfinished(score) && hasInput && std::ranges::none_of(sets_, holdsItUp);
}

// What is on show comes first, then the default. Fitted scores go together, since they share statistics.
std::vector<std::size_t> ScoreBoard::nextScores() const {
    for (const std::size_t score : {choices_.chosen, std::size_t{0}}) {
        if (isStartable(score)) {
            return {score};
        }
    }
    for (const ScoreKind kind : {ScoreKind::Fitted, ScoreKind::Pooled, ScoreKind::Perturbing}) {
        std::vector<std::size_t> scores;
        for (std::size_t score = 0; score < entries_.size(); ++score) {
            if (choices_.isRequested(score) && methodOf(score).kind() == kind && isStartable(score)) {
                scores.push_back(score);
            }
        }
        if (!scores.empty()) {
            scores.resize(kind == ScoreKind::Fitted ? scores.size() : 1);
            return scores;
        }
    }
    return {};
}

bool ScoreBoard::isJobOutdated() const {
    return std::ranges::none_of(nextScores(), [&](std::size_t score) { return job_->worksOn(score); });
}

} // namespace oodscope
