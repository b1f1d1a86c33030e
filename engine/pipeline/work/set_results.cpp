#include "pipeline/work/set_results.h"

#include "pipeline/analysis/scored_rows.h"
#include "score/decomposition.h"
#include "score/methods.h"
#include "score/registry.h"

#include <cmath>
#include <limits>
#include <utility>

namespace oodscope {

SetResults::SetResults(const SetView& identity)
    : view_{.id = identity.id,
            .name = identity.name,
            .role = identity.role,
            .origin = identity.origin,
            .images = identity.images} {
    restart();
}

void SetResults::restart() {
    const ImageList& list = *view_.images;
    const std::vector<double> blank(list.size(), std::numeric_limits<double>::quiet_NaN());
    columns_ = {.state = std::vector(list.size(), ImageState::Waiting),
                .predicted = std::vector(list.size(), noLabel),
                .confidence = blank,
                .entropy = blank,
                .h = blank,
                .g = blank,
                .scores = std::vector<ScoreColumn>(scoreRegistry().size()),
                .content = std::vector<ContentId>(list.size()),
                .location = std::vector<RowLocation>(list.size())};

    failures_ = list.unreadable;
    view_.counts = {.found = list.size() + list.skipped.size() + list.unreadable.size(),
                    .failed = list.unreadable.size(),
                    .skipped = list.skipped.size(),
                    .waiting = list.size()};
    classes_ = {.classOfName = std::vector(givenLabels().names.size(), noLabel)};
    showLabels();
    view_.failures.reset();
    tally_.reset();
    fresh_.clear();
    sortedScale_.reset();
    columnsChanged_ = tallyChanged_ = true;
}

void SetResults::record(std::uint32_t index, RowLocation location, const OutputStore& outputs) {
    input_.assign(outputs.at(location));
    columns_.content[index] = outputs.contentAt(location);
    columns_.state[index] = ImageState::Scored;
    columns_.location[index] = location;
    if (!input_.outputs.logits.empty()) {
        recordPrediction(index);
    }
    fresh_.push_back(index);
    unsorted_.push_back(index);
    ++view_.counts.scored;
    --view_.counts.waiting;
    columnsChanged_ = true;
}

void SetResults::recordPrediction(std::uint32_t index) {
    columns_.predicted[index] = static_cast<std::int32_t>(input_.predicted);
    columns_.confidence[index] = input_.confidenceAt(temperature_);
    columns_.entropy[index] = std::abs(entropyScore.score(input_, {}));
    if (const auto quotient = Quotient::of(input_.outputs)) {
        columns_.h[index] = quotient->h(input_.predicted);
        columns_.g[index] = quotient->g();
    }
    tally(index);
}

void SetResults::fail(std::uint32_t index, std::string reason) {
    columns_.state[index] = ImageState::Failed;
    failures_.push_back({view_.images->paths[index], std::move(reason)});
    ++view_.counts.failed;
    --view_.counts.waiting;
    view_.failures.reset();
    columnsChanged_ = true;
}

void SetResults::inherit(const SetResults& whole, const OutputStore& outputs) {
    temperature_ = whole.temperature_;
    const std::vector<std::string>& allPaths = whole.view_.images->paths;
    for (std::uint32_t index = 0; index < view_.images->size(); ++index) {
        const auto place = static_cast<std::size_t>(
            std::ranges::lower_bound(allPaths, view_.images->paths[index]) - allPaths.begin());
        if (whole.columns_.state[place] == ImageState::Scored) {
            record(index, whole.columns_.location[place], outputs);
        }
    }
}

void SetResults::setTemperature(double temperature, const OutputStore& outputs) {
    if (std::exchange(temperature_, temperature) == temperature || outputs.layout().classes == 0) {
        return;
    }
    for (const std::uint32_t index : scoredImagesOf(columns_)) {
        input_.assign(outputs.at(columns_.location[index]));
        columns_.confidence[index] = input_.confidenceAt(temperature);
    }
    columnsChanged_ = true;
}

std::vector<double>& SetResults::scoreColumn(std::size_t score) {
    columnsChanged_ = true;
    if (columns_.scores[score].empty()) {
        columns_.scores[score] = blankColumn(view_);
    }
    return columns_.scores[score].edit();
}

void SetResults::dropScoreColumn(std::size_t score) {
    columnsChanged_ |= !std::exchange(columns_.scores[score], {}).empty();
}

void SetResults::setListedLabels(ListedLabels labels) {
    areLabelsNew_ |= labels.names != listed_.names || labels.nameOfImage != listed_.nameOfImage;
    listed_ = std::move(labels);
}

GivenLabels SetResults::givenLabels() const {
    return isLabelledByFile()
               ? GivenLabels{listed_.names, listed_.nameOfImage, classes_.classOfName}
               : GivenLabels{view_.images->folders, view_.images->folderOf, classes_.classOfName};
}

const std::optional<LabelOffer>& SetResults::offer(std::size_t classCount) {
    if (!std::exchange(isOfferKnown_, true)) {
        offer_ = findOffer(view_.id, givenLabels(), columns_, classCount);
    }
    return offer_;
}

void SetResults::showLabels() {
    isOfferKnown_ = false;
    fileLabelsVersion_ += view_.fileLabels || isLabelledByFile() ? 1 : 0;
    if (!isLabelledByFile()) {
        view_.classOfFolder = classes_.classOfName;
        view_.fileLabels.reset();
        return;
    }
    std::vector<std::int32_t> labels = listed_.nameOfImage;
    for (std::int32_t& label : labels) {
        label = label == noLabel ? noLabel : classes_.classOfName[label];
    }
    view_.classOfFolder.assign(view_.images->folders.size(), noLabel);
    view_.fileLabels = std::make_shared<const std::vector<std::int32_t>>(std::move(labels));
}

void SetResults::setLabels(LabelClasses labels, int bins, const OutputStore& outputs) {
    const bool haveChanged =
        std::exchange(areLabelsNew_, false) || labels.classOfName != classes_.classOfName;
    classes_ = std::move(labels);
    if (haveChanged) {
        showLabels();
    } else if (bins == bins_) {
        return;
    }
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
    if (view_.origin == SetOrigin::StandIn) {
        notes.emplace_back(
            "These are generated stand-ins, which can be far easier to tell apart than real outliers.");
    }
    notes.insert(notes.end(), listed_.notes.begin(), listed_.notes.end());
    notes.insert(notes.end(), classes_.notes.begin(), classes_.notes.end());
    constexpr double leastSkill = 0.15;
    if (view_.calibration && view_.calibration->count >= enoughToJudgeLabels) {
        const double chance = 1 / static_cast<double>(input_.logProbabilities.size());
        if (view_.calibration->accuracy < chance + leastSkill * (1 - chance)) {
            notes.emplace_back("Accuracy is near chance. The labels may not be the model's classes in "
                               "its order, or the preprocessing may be wrong.");
        }
    }
    return notes;
}

void SetResults::sortScores(std::size_t activeScore, std::uint64_t scale) {
    if (std::exchange(sortedScale_, scale) != scale) {
        view_.sortedScores = std::make_shared<const std::vector<double>>();
        unsorted_ = scoredImagesOf(columns_);
    }
    if (unsorted_.empty()) {
        return;
    }
    std::vector<double> added(unsorted_.size());
    std::ranges::transform(std::exchange(unsorted_, {}), added.begin(),
                           [&](std::uint32_t index) { return columns_.scores[activeScore][index]; });
    std::ranges::sort(added);
    std::vector<double> merged(view_.sortedScores->size() + added.size());
    std::ranges::merge(*view_.sortedScores, added, merged.begin());
    view_.sortedScores = std::make_shared<const std::vector<double>>(std::move(merged));
}

const SetView& SetResults::publish(std::size_t activeScore, std::uint64_t scale) {
    if (std::exchange(columnsChanged_, false)) {
        view_.columns = std::make_shared<const SetColumns>(columns_);
    }
    if (!view_.failures) {
        std::ranges::sort(failures_, {}, &Problem::path);
        view_.failures = std::make_shared<const std::vector<Problem>>(failures_);
    }
    sortScores(activeScore, scale);
    if (std::exchange(tallyChanged_, false)) {
        view_.calibration = tally_ ? tally_->result() : std::nullopt;
    }
    view_.notes = notes();
    return view_;
}

} // namespace oodscope
