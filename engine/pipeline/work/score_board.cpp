// How a ScoreBoard keeps its columns true to their bases and to the images.
#include "pipeline/work/score_board.h"

#include "core/error.h"
#include "pipeline/analysis/scored_rows.h"
#include "pipeline/work/score_columns.h"
#include "score/registry.h"

namespace oodscope {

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
            if (job_ && job_->worksOn(score)) {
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

const std::string& ScoreBoard::refusalOf(std::size_t score) const {
    const Entry& entry = entries_[score];
    return entry.unmet.empty() ? entry.analysis.refusal : entry.unmet;
}

bool ScoreBoard::followsImages(std::size_t score) const {
    return hasFallback(score) || (refusalOf(score).empty() && (methodOf(score).kind() == ScoreKind::Direct ||
                                                               entries_[score].analysis.fitted));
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
