#include "pipeline/work/set_results.h"

#include "score/decomposition.h"
#include "score/methods.h"
#include "score/registry.h"

#include <cmath>
#include <limits>
#include <utility>

namespace oodscope {

SetResults::SetResults(SetId id, std::string name, Role role, std::shared_ptr<const ImageList> images)
    : view_{.id = id, .name = std::move(name), .role = role, .images = std::move(images)} {
    restart({}, 0);
}

void SetResults::restart(std::span<const ScoreInfo> scores, std::size_t activeScore) {
    const ImageList& list = *view_.images;
    const std::vector<double> blank(list.size(), std::numeric_limits<double>::quiet_NaN());
    columns_ = {.state = std::vector(list.size(), ImageState::Waiting),
                .predicted = std::vector(list.size(), noLabel),
                .confidence = blank,
                .entropy = blank,
                .h = blank,
                .g = blank,
                .scores = std::vector<std::vector<double>>(scoreRegistry().size()),
                .location = std::vector<RowLocation>(list.size())};
    for (std::size_t score = 0; score < scores.size(); ++score) {
        if (scores[score].unavailable.empty()) {
            columns_.scores[score] = blank;
        }
    }
    failures_ = list.unreadable;
    view_.counts = {.found = list.size() + list.skipped.size() + list.unreadable.size(),
                    .failed = list.unreadable.size(),
                    .skipped = list.skipped.size(),
                    .waiting = list.size()};
    view_.classOfFolder.assign(list.folders.size(), noLabel);
    view_.failures.reset();
    labelNote_.clear();
    tally_.reset();
    setActiveScore(activeScore);
    columnsChanged_ = tallyChanged_ = true;
}

void SetResults::record(std::uint32_t index, RowLocation location, const ImageOutputs& outputs) {
    input_.assign(outputs);
    columns_.state[index] = ImageState::Scored;
    columns_.location[index] = location;
    columns_.predicted[index] = static_cast<std::int32_t>(input_.predicted);
    columns_.confidence[index] = std::exp(input_.logProbabilities[input_.predicted]);
    columns_.entropy[index] = std::abs(entropyScore.score(input_));
    if (const auto quotient = Quotient::of(outputs)) {
        columns_.h[index] = quotient->h(input_.predicted);
        columns_.g[index] = quotient->g();
    }
    for (std::size_t score = 0; score < columns_.scores.size(); ++score) {
        if (!columns_.scores[score].empty()) {
            columns_.scores[score][index] = scoreRegistry()[score]->score(input_);
        }
    }
    unsortedScores_.push_back(columns_.scores[activeScore_][index]);
    tally(index);
    ++view_.counts.scored;
    --view_.counts.waiting;
    columnsChanged_ = true;
}

void SetResults::fail(std::uint32_t index, std::string reason) {
    columns_.state[index] = ImageState::Failed;
    failures_.push_back({view_.images->paths[index], std::move(reason)});
    ++view_.counts.failed;
    --view_.counts.waiting;
    view_.failures.reset();
    columnsChanged_ = true;
}

void SetResults::setActiveScore(std::size_t score) {
    activeScore_ = score;
    view_.sortedScores = std::make_shared<const std::vector<double>>();
    unsortedScores_.clear();
    for (std::size_t index = 0; index < columns_.state.size(); ++index) {
        if (columns_.state[index] == ImageState::Scored) {
            unsortedScores_.push_back(columns_.scores[score][index]);
        }
    }
}

void SetResults::setLabels(FolderLabels labels, int bins, const OutputStore& outputs) {
    labelNote_ = std::move(labels.note);
    if (labels.classOfFolder == view_.classOfFolder && bins == bins_) {
        return;
    }
    view_.classOfFolder = std::move(labels.classOfFolder);
    bins_ = bins;
    tally_.reset();
    tallyChanged_ = true;
    for (std::size_t index = 0; index < columns_.state.size(); ++index) {
        if (columns_.state[index] == ImageState::Scored && view_.labelOf(index) != noLabel) {
            input_.assign(outputs.at(columns_.location[index]));
            tally(index);
        }
    }
}

void SetResults::tally(std::size_t index) {
    if (const std::int32_t label = view_.labelOf(index); label != noLabel) {
        if (!tally_) {
            tally_.emplace(input_.logProbabilities.size(), bins_);
        }
        tally_->add(input_.logProbabilities, label);
        tallyChanged_ = true;
    }
}

std::vector<std::string> SetResults::notes() const {
    std::vector<std::string> notes;
    if (!labelNote_.empty()) {
        notes.push_back(labelNote_);
    }
    constexpr std::size_t enoughToJudge = 30;
    constexpr double leastSkill = 0.15;
    if (view_.calibration && view_.calibration->count >= enoughToJudge) {
        const double chance = 1 / static_cast<double>(input_.logProbabilities.size());
        if (view_.calibration->accuracy < chance + leastSkill * (1 - chance)) {
            notes.emplace_back("Accuracy is near chance. The sub-folders may not be the model's classes in "
                               "its order, or the preprocessing may be wrong.");
        }
    }
    return notes;
}

const SetView& SetResults::publish() {
    if (std::exchange(columnsChanged_, false)) {
        view_.columns = std::make_shared<const SetColumns>(columns_);
    }
    if (!view_.failures) {
        std::ranges::sort(failures_, {}, &Problem::path);
        view_.failures = std::make_shared<const std::vector<Problem>>(failures_);
    }
    if (!unsortedScores_.empty()) {
        std::ranges::sort(unsortedScores_);
        std::vector<double> merged(view_.sortedScores->size() + unsortedScores_.size());
        std::ranges::merge(*view_.sortedScores, unsortedScores_, merged.begin());
        view_.sortedScores = std::make_shared<const std::vector<double>>(std::move(merged));
        unsortedScores_.clear();
    }
    if (std::exchange(tallyChanged_, false)) {
        view_.calibration = tally_ ? tally_->result() : std::nullopt;
    }
    view_.notes = notes();
    return view_;
}

} // namespace oodscope
