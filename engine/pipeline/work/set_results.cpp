#include "pipeline/work/set_results.h"

#include "metrics/near_chance.h"
#include "pipeline/analysis/scored_rows.h"
#include "pipeline/work/key_sort.h"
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
    view_.calibration.reset();
    fresh_.clear();
    sortedScale_.reset();
    columnsChanged_ = true;
}

void SetResults::record(std::uint32_t index, RowLocation location, ContentId content) {
    columns_.content[index] = content;
    columns_.state[index] = ImageState::Scored;
    columns_.location[index] = location;
    fresh_.push_back(index);
    unsorted_.push_back(index);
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

void SetResults::inherit(const SetResults& whole) {
    temperature_ = whole.temperature_;
    const std::vector<std::string>& allPaths = whole.view_.images->paths;
    for (std::uint32_t index = 0; index < view_.images->size(); ++index) {
        const auto place = static_cast<std::size_t>(
            std::ranges::lower_bound(allPaths, view_.images->paths[index]) - allPaths.begin());
        if (whole.columns_.state[place] == ImageState::Scored) {
            record(index, whole.columns_.location[place], whole.columns_.content[place]);
        }
    }
}

void SetResults::setTemperature(double temperature) {
    isConfidenceStale_ |= std::exchange(temperature_, temperature) != temperature;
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

void SetResults::setLabels(LabelClasses labels, int bins) {
    const bool haveChanged =
        std::exchange(areLabelsNew_, false) || labels.classOfName != classes_.classOfName;
    classes_ = std::move(labels);
    if (haveChanged) {
        showLabels();
    }
    isTallyStale_ |= std::exchange(bins_, bins) != bins || haveChanged;
}

std::vector<std::string> SetResults::notes() const {
    std::vector<std::string> notes;
    if (view_.origin == SetOrigin::StandIn) {
        notes.emplace_back(
            "These are generated stand-ins, which can be far easier to tell apart than real outliers.");
    }
    notes.insert(notes.end(), listed_.notes.begin(), listed_.notes.end());
    notes.insert(notes.end(), classes_.notes.begin(), classes_.notes.end());
    if (view_.calibration && view_.calibration->count >= enoughToJudgeLabels &&
        isNearChance(view_.calibration->accuracy, classCount_)) {
        notes.emplace_back("Accuracy is near chance. The labels may not be the model's classes in "
                           "its order, or the preprocessing may be wrong.");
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
    sortByKey(added, sortKeyOf);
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
    if (std::exchange(tallyChanged_, false) && tally_) {
        view_.calibration = tally_->result();
    }
    view_.notes = notes();
    return view_;
}

} // namespace oodscope
