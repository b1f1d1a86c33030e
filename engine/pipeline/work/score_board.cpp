#include "pipeline/work/score_board.h"

#include "core/error.h"
#include "model/threads.h"
#include "pipeline/analysis/scored_rows.h"
#include "pipeline/work/score_columns.h"
#include "score/registry.h"

#include <format>

namespace oodscope {
namespace {

const ScoreMethod& methodOf(std::size_t score) {
    return *scoreRegistry()[score];
}

bool hasFallback(std::size_t score) {
    return methodOf(score).kind() == ScoreKind::Fitted && methodOf(score).score != nullptr;
}

bool contains(const std::vector<std::size_t>& scores, std::size_t score) {
    return std::ranges::find(scores, score) != scores.end();
}

} // namespace

ScoreBoard::ScoreBoard(const Run& run, SetCollection& sets, const ScoreChoices& choices,
                       std::uint64_t& scales, std::function<void()> wake)
    : run_(run), sets_(sets), choices_(choices), scales_(scales), wake_(std::move(wake)),
      entries_(scoreRegistry().size()) {
    for (std::size_t score = 0; score < entries_.size(); ++score) {
        restart(score, basisOf(score, run_, sets_, choices_));
    }
}

bool ScoreBoard::refresh() {
    const std::uint64_t scalesBefore = scales_;
    for (std::size_t score = 0; score < entries_.size(); ++score) {
        if (std::string basis = basisOf(score, run_, sets_, choices_); basis != entries_[score].basis) {
            if (job_ && contains(job_->scores(), score)) {
                halt();
            }
            restart(score, std::move(basis));
        }
        entries_[score].unmet = whyUnavailable(score, run_, sets_, choices_);
    }
    const bool jobEnds = job_ && (job_->hasEnded() || isJobOutdated());
    if (jobEnds) {
        halt();
    }
    bool changed = jobEnds;
    for (std::size_t score = 0; score < entries_.size(); ++score) {
        changed |= showIfComplete(score);
    }
    followImages();
    return changed || scales_ != scalesBefore;
}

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
        const bool isWanted = score == 0 || score == choices_.chosen || contains(choices_.requested, score);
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
    if (contains(scores, choices_.chosen)) {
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

void ScoreBoard::describe(Snapshot& snapshot) const {
    snapshot.scores.clear();
    for (std::size_t score = 0; score < entries_.size(); ++score) {
        const Entry& entry = entries_[score];
        ScoreInfo& info = snapshot.scores.emplace_back(oodscope::describe(methodOf(score)));
        info.isReady = entry.isWhole;
        info.isRequested = contains(choices_.requested, score);
        info.scale = entry.scale;
        info.note = entry.analysis.note;
        info.fitted = entry.analysis.fitted     ? entry.analysis.fitted->state()
                      : entry.analysis.stepSize ? stateOfStep(*entry.analysis.stepSize)
                                                : nullptr;
        const OutputLayout& layout = run_.info().layout;
        info.isLogOdds |= hasFallback(score) && layout.isDetector();
        if (hasFallback(score) && (layout.decomposed || layout.classes == 0)) {
            info.parameters.clear(); // They are GEN's, which then plays no part.
        }
        constexpr const char* ofOneLogit =
            "The model has one logit z, read as (0, z), so this ranks images by "
            "their class more than by how familiar they are.";
        // A recalled note has it already.
        if (methodOf(score).readsLogitLevel && hasSingleLogit(run_.info()) &&
            !info.note.ends_with(ofOneLogit)) {
            info.note += (info.note.empty() ? "" : " ") + std::string(ofOneLogit);
        }
        // With no classifier there is no real score to fall back on.
        const bool isLeftWithNothing =
            layout.classes == 0 && !layout.isDetector() && !refusalOf(score).empty();
        if (!hasFallback(score) || choices_.isRuled(score) || isLeftWithNothing) {
            info.isProvisional = hasFallback(score) && !refusalOf(score).empty();
            info.unavailable = refusalOf(score);
        } else if (!entry.analysis.fitted) {
            const char* fallback = layout.isDetector()   ? "Top boxes"
                                   : layout.classes == 0 ? "0"
                                   : layout.decomposed   ? "DeConf h"
                                                         : "GEN";
            info.isProvisional = isUnfinished(score);
            info.note =
                isUnfinished(score)
                    ? std::format("{} stands in until its statistics are fitted.", fallback)
                    : std::format("It is {} here, as nothing is fitted. {}", fallback, refusalOf(score));
        }
    }
    snapshot.activeScore = entries_[choices_.chosen].isWhole ? choices_.chosen : 0;
}

void ScoreBoard::report(Progress& progress) const {
    const std::vector<std::size_t> scores = job_ ? job_->scores() : nextScores();
    progress.subject = scores.size() == 1 ? std::string(methodOf(scores.front()).title)
                                          : std::format("{} scores", scores.size());
    progress.analysed = job_ ? job_->progress() : 0;
}

const std::string& ScoreBoard::refusalOf(std::size_t score) const {
    const Entry& entry = entries_[score];
    return entry.unmet.empty() ? entry.analysis.refusal : entry.unmet;
}

bool ScoreBoard::followsImages(std::size_t score) const {
    return hasFallback(score) || (refusalOf(score).empty() && (methodOf(score).kind() == ScoreKind::Direct ||
                                                               entries_[score].analysis.fitted));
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
            if (contains(choices_.requested, score) && methodOf(score).kind() == kind && isStartable(score)) {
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
    const std::vector<std::size_t>& running = job_->scores();
    return std::ranges::none_of(nextScores(), [&](std::size_t score) { return contains(running, score); });
}

void ScoreBoard::restart(std::size_t score, std::string basis) {
    Entry& entry = entries_[score];
    entry.basis = std::move(basis);
    entry.scale = ++scales_;
    entry.analysis = {.score = score};
    if (choices_.isRuled(score)) {
        entry.analysis.fitted = choices_.fittedByRule;
        entry.analysis.stepSize =
            methodOf(score).needs.referenceImages ? stepOfState(*choices_.rule->fitted) : std::nullopt;
        entry.analysis.note = "As in " + choices_.rule->name + ".";
    }
    drop(score);
}

void ScoreBoard::adopt(Analysis analysis) {
    const std::size_t score = analysis.score;
    Entry& entry = entries_[score];
    entry.analysis = std::move(analysis);
    if (entry.analysis.fitted) {
        entry.scale = ++scales_;
        drop(score);
        for (auto& [id, column] : std::exchange(entry.analysis.columns, {})) {
            if (SetResults* set = sets_.find(id)) {
                set->scoreColumn(score) = std::move(column);
            }
        }
    }
}

void ScoreBoard::drop(std::size_t score) {
    entries_[score].isWhole = false;
    for (SetResults& set : sets_) {
        set.dropScoreColumn(score);
    }
}

// Pooled and perturbing scores cannot follow new images, so they are on show only while none is missing.
bool ScoreBoard::showIfComplete(std::size_t score) {
    Entry& entry = entries_[score];
    if (followsImages(score)) {
        return false;
    }
    const auto& columns = entry.analysis.columns;
    const auto isCovered = [&](const SetResults& set) {
        if (entry.isWhole && !set.columns().scores[score].empty()) {
            return true;
        }
        const auto column = columns.find(set.view().id);
        return set.view().counts.waiting == 0 && column != columns.end() &&
               std::ranges::none_of(scoredImagesOf(set.columns()),
                                    [&](std::uint32_t index) { return std::isnan(column->second[index]); });
    };
    const bool isComplete =
        refusalOf(score).empty() && !columns.empty() && std::ranges::all_of(sets_, isCovered);
    if (isComplete == entry.isWhole) {
        return false;
    }
    drop(score);
    if (isComplete) {
        for (SetResults& set : sets_) {
            set.scoreColumn(score) = columns.at(set.view().id);
        }
        entry.isWhole = true;
    }
    return true;
}

void ScoreBoard::followImages() {
    std::vector<Analysis> failures;
    const std::optional<KeptResults> kept = run_.keptResults(sets_);
    for (SetResults& set : sets_) {
        const std::vector<std::uint32_t> fresh = set.takeFreshImages();
        DirectScores direct{choices_.settings};
        for (std::size_t score = 0; score < entries_.size(); ++score) {
            Entry& entry = entries_[score];
            if (!followsImages(score)) {
                continue;
            }
            if (set.columns().scores[score].empty()) {
                set.scoreColumn(score);
            }
            if (entry.analysis.fitted) {
                // A threshold file judges audit images as production would, but no figure may rest on fitted
                // ones.
                const auto treatment = choices_.isRuled(score) && set.view().role == Role::Audit
                                           ? FittedScore::Fitted::LikeAnyOther
                                           : FittedScore::Fitted::HeldOut;
                try {
                    writeFittedScore(set, entry.isWhole ? fresh : scoredImagesOf(set.columns()), score,
                                     run_.outputs(), *entry.analysis.fitted, treatment);
                } catch (const InputError& error) {
                    failures.push_back({.score = score, .refusal = error.what()});
                }
            } else {
                (entry.isWhole ? direct.whole : direct.restarted).push_back(score);
            }
        }
        set.readOutputs(fresh, direct, run_.outputs(), kept);
    }
    for (std::size_t score = 0; score < entries_.size(); ++score) {
        entries_[score].isWhole |= followsImages(score);
    }
    for (const Analysis& failure : failures) {
        restart(failure.score, entries_[failure.score].basis);
        entries_[failure.score].analysis = failure;
    }
    if (!failures.empty()) {
        followImages();
    }
}

} // namespace oodscope
