// How a SetResults gets the values that need nothing but an image's own outputs.
#include "model/threads.h"
#include "pipeline/analysis/scored_rows.h"
#include "pipeline/work/set_labels.h"
#include "pipeline/work/set_results.h"
#include "score/decomposition.h"
#include "score/methods.h"
#include "score/registry.h"
#include "store/kept_array.h"
#include "store/kept_records.h"

#include <cmath>

namespace oodscope {
namespace {

template <typename Value>
bool recallInto(std::vector<Value>& column, Digest key) {
    auto kept = keptValues<Value>(key, column.size());
    if (kept) {
        column = std::move(*kept);
    }
    return kept.has_value();
}

void writePrediction(SetColumns& columns, std::uint32_t index, const ScoreInput& input) {
    columns.predicted[index] = static_cast<std::int32_t>(input.predicted);
    columns.entropy[index] = std::abs(entropyScore.score(input, {}));
    if (const auto quotient = Quotient::of(input.outputs)) {
        columns.h[index] = quotient->h(input.predicted);
        columns.g[index] = quotient->g();
    }
}

} // namespace

void SetResults::readOutputs(std::span<const std::uint32_t> fresh, const DirectScores& scores,
                             const OutputStore& outputs, const std::optional<KeptResults>& kept) {
    classCount_ = outputs.layout().classes;
    const bool classifies = classCount_ > 0;
    const bool isLabelled = classifies && (isTallyStale_ || !fresh.empty()) && hasLabels(view_);
    const bool areAllFresh = !fresh.empty() && fresh.size() == view_.counts.scored;
    // A recalled calibration has no tally to add to.
    const bool talliesAll = std::exchange(isTallyStale_, false) || (!fresh.empty() && !tally_);
    if (talliesAll) {
        tally_.reset();
        view_.calibration.reset();
    }
    Reading ofAll{.predictions = classifies && areAllFresh,
                  .confidence = (std::exchange(isConfidenceStale_, false) || areAllFresh) && classifies,
                  .tally = isLabelled && talliesAll,
                  .scores = scores.restarted};
    if (areAllFresh) {
        ofAll.scores.insert(ofAll.scores.end(), scores.whole.begin(), scores.whole.end());
    } else if (!fresh.empty()) {
        read(fresh, {classifies, classifies, isLabelled && !talliesAll, scores.whole}, scores.settings,
             outputs);
    }
    if (view_.counts.scored > 0 && ofAll.isWanted() && kept) {
        recall(ofAll, kept->keysOf(columns_), scores.settings);
    }
    if (view_.counts.scored > 0 && ofAll.isWanted()) {
        read(scoredInStorageOrder(columns_), ofAll, scores.settings, outputs);
    }
}

void SetResults::recall(Reading& reading, const KeptResults::OfSet& keys, const ScoreSettings& settings) {
    columnsChanged_ = true;
    const auto isRecalled = [&](const auto& plain) {
        return recallInto(columns_.*plain.second, keys.column(plain.first));
    };
    reading.predictions = reading.predictions && !(recallInto(columns_.predicted, keys.column("predicted")) &&
                                                   std::ranges::all_of(plainColumns, isRecalled));
    reading.confidence =
        reading.confidence && !recallInto(columns_.confidence, keys.confidence(temperature_));
    if (reading.tally) {
        view_.calibration = findKeptCalibration(keys.calibration(view_, bins_));
        reading.tally = !view_.calibration;
    }
    std::erase_if(reading.scores, [&](std::size_t score) {
        return recallInto(scoreColumn(score), keys.directScore(score, settings));
    });
}

void SetResults::read(std::span<const std::uint32_t> images, const Reading& reading,
                      const ScoreSettings& settings, const OutputStore& outputs) {
    columnsChanged_ |= reading.predictions || reading.confidence;
    std::vector<double*> scoreColumns(reading.scores.size());
    std::ranges::transform(reading.scores, scoreColumns.begin(),
                           [&](std::size_t score) { return scoreColumn(score).data(); });
    if (reading.tally && !tally_) {
        tally_.emplace(classCount_, bins_);
    }
    tallyChanged_ |= reading.tally;

    // So many come only from the cache or from a new setting, when the model leaves the cores free.
    constexpr std::size_t logitsWorthSharing = 200'000;
    const int threads = images.size() * classCount_ >= logitsWorthSharing ? coreBudget() : 1;
    // One thread tallies each block in order, so that the sums are the same on any number of cores.
    struct Answer {
        std::vector<double> probabilities;
        std::size_t predicted = 0;
        double loss = 0;
    };
    const std::size_t blockSize = std::clamp<std::size_t>(logitsWorthSharing / (classCount_ + 1), 16, 4096);
    std::vector<Answer> answers(reading.tally ? std::min(blockSize, images.size()) : 0);
    for (std::size_t first = 0; first < images.size(); first += blockSize) {
        const std::span block = images.subspan(first, std::min(blockSize, images.size() - first));
#pragma omp parallel num_threads(threads)
        {
            ScoreInput input;
#pragma omp for schedule(dynamic, 8)
            for (std::size_t place = 0; place < block.size(); ++place) {
                const std::uint32_t index = block[place];
                input.assign(outputs.at(columns_.location[index]));
                if (reading.predictions) {
                    writePrediction(columns_, index, input);
                }
                if (reading.confidence) {
                    columns_.confidence[index] = input.confidenceAt(temperature_);
                }
                for (std::size_t score = 0; score < scoreColumns.size(); ++score) {
                    scoreColumns[score][index] =
                        scoreRegistry()[reading.scores[score]]->score(input, settings);
                }
                if (const std::int32_t label = view_.labelOf(index); reading.tally && label != noLabel) {
                    Answer& answer = answers[place];
                    answer.probabilities.resize(classCount_);
                    std::ranges::copy(input.probabilities, answer.probabilities.begin());
                    answer.predicted = input.predicted;
                    answer.loss = -input.logProbabilities[label];
                }
            }
        }
        for (std::size_t place = 0; reading.tally && place < block.size(); ++place) {
            if (const std::int32_t label = view_.labelOf(block[place]); label != noLabel) {
                tally_->add(answers[place].probabilities, label, answers[place].predicted,
                            answers[place].loss);
            }
        }
    }
}

} // namespace oodscope
