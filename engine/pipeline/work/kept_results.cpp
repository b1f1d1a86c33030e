#include "pipeline/work/kept_results.h"

#include "core/error.h"
#include "core/marks.h"
#include "core/text.h"
#include "pipeline/analysis/analysis.h"
#include "pipeline/work/score_choices.h"
#include "pipeline/work/set_labels.h"
#include "score/registry.h"
#include "store/kept_array.h"
#include "store/kept_records.h"

namespace oodscope {
namespace {

/// Raise it with any change that alters a score, its statistics, a column or a Calibration.
constexpr int resultsVersion = 1;

constexpr std::size_t fewestFloats = std::size_t{4} << 20;

KeyMaker keyUnder(Digest parent, std::string_view purpose) {
    return KeyMaker(purpose).add(std::span(&parent, 1));
}

std::string scoreText(std::size_t score, const ScoreSettings& settings) {
    const ScoreMethod& method = *scoreRegistry()[score];
    return "score " + std::string(method.id) + " " + settingsText(method, settings);
}

void addLabels(KeyMaker& key, const SetView& set) {
    key.add(std::span(labelTableOf(set))).add(std::span(set.images->folderOf));
}

void keepNew(Digest key, const auto& values) {
    if (!findKept(key)) {
        keepBytes(key, std::as_bytes(std::span(values)));
    }
}

} // namespace

std::optional<KeptResults> KeptResults::of(const ModelInfo& model, bool useCache,
                                           const std::filesystem::path& shardFolder, std::size_t images) {
    if (!useCache || images * model.layout.rowWidth() < fewestFloats) {
        return std::nullopt;
    }
    // Shards may have run on another device, whose outputs differ in their last digits.
    const std::string purpose =
        "results " + std::to_string(resultsVersion) + (shardFolder.empty() ? "" : " of shards");
    return KeptResults(keyUnder(runKey(model), purpose).key(), model.layout.decomposed);
}

Digest KeptResults::keyOfContents(const ImageList& list) const {
    std::string paths = homeOf(list).native();
    for (const std::string& path : list.paths) {
        paths.append(1, '\0').append(path);
    }
    return keyUnder(run_, "contents").add(std::span(paths)).add(std::span(list.stamps)).key();
}

KeptResults::OfSet KeptResults::keysOf(const SetColumns& columns) const {
    return {keyUnder(run_, "set").add(std::span(columns.content)).key(), isDecomposed_};
}

Digest KeptResults::OfSet::column(std::string_view name) const {
    return keyUnder(key_, name).key();
}

Digest KeptResults::OfSet::confidence(double temperature) const {
    return column("confidence " + exactText(temperature));
}

Digest KeptResults::OfSet::directScore(std::size_t score, const ScoreSettings& settings) const {
    const bool fallsBack = scoreRegistry()[score]->kind() == ScoreKind::Fitted;
    return column(scoreText(fallsBack ? indexOfScore(isDecomposed_ ? "deconf_h" : "gen") : score, settings));
}

Digest KeptResults::OfSet::fittedScore(Digest fit) const {
    return column("fitted " + hexOf(fit));
}

Digest KeptResults::OfSet::calibration(const SetView& labelled, int bins) const {
    KeyMaker key = keyUnder(key_, "calibration " + std::to_string(bins));
    addLabels(key, labelled);
    return key.key();
}

Digest KeptResults::keyOfFit(std::size_t score, const ScoreSettings& settings,
                             std::span<const SetAtHand> sets, Role reference) const {
    KeyMaker key = keyUnder(run_, scoreText(score, settings));
    for (const auto& [view, columns] : sets) {
        if (view.role == reference && scoreRegistry()[score]->needs.referenceImages) {
            key.add(std::span(&reference, 1)).add(std::span(columns.content));
            addLabels(key, view);
        }
    }
    return key.key();
}

std::optional<Analysis> KeptResults::recallFit(std::size_t score, const ScoreSettings& settings,
                                               const ModelInfo& model, std::span<const SetAtHand> sets,
                                               Role reference) const {
    const Digest key = keyOfFit(score, settings, sets, reference);
    std::optional<KeptFit> fit = findKeptFit(key);
    if (!fit) {
        return std::nullopt;
    }
    Analysis analysis{.score = score, .note = std::move(fit->note)};
    for (const auto& [view, columns] : sets) {
        if (view.counts.scored == 0) {
            continue;
        }
        auto column = keptValues<double>(keysOf(columns).fittedScore(key), view.images->size());
        if (!column) {
            return std::nullopt;
        }
        analysis.columns[view.id] = std::move(*column);
    }
    DecisionRule rule;
    rule.score = scoreRegistry()[score]->id;
    rule.settings = settings;
    rule.fitted = std::make_shared<const FittedState>(std::move(fit->state));
    try {
        analysis.fitted = fittedScoreOf(rule, model);
    } catch (const InputError&) {
        return std::nullopt;
    }
    return analysis;
}

void KeptResults::keep(const Snapshot& snapshot, Role reference) const {
    std::vector<SetAtHand> sets;
    sets.reserve(snapshot.sets.size());
    for (const SetView& set : snapshot.sets) {
        sets.push_back({set, *set.columns});
    }
    std::vector<std::size_t> direct;
    std::vector<std::pair<std::size_t, Digest>> fitted;
    for (std::size_t score = 0; score < snapshot.scores.size(); ++score) {
        const ScoreInfo& info = snapshot.scores[score];
        const bool isRuled = snapshot.rule && score == snapshot.chosenScore;
        if (info.isReady && info.kind == ScoreKind::Direct) {
            direct.push_back(score);
        } else if (info.isReady && info.kind == ScoreKind::Fitted && info.fitted && !isRuled) {
            fitted.emplace_back(score, keyOfFit(score, snapshot.scoreSettings, sets, reference));
            if (!findKeptFit(fitted.back().second)) {
                keepFit(fitted.back().second, {*info.fitted, info.note});
            }
        }
    }
    for (const auto& [view, columns] : sets) {
        const OfSet keys = keysOf(columns);
        keepNew(keys.column("predicted"), columns.predicted);
        keepNew(keys.confidence(snapshot.temperature.value), columns.confidence);
        for (const auto& [name, column] : plainColumns) {
            keepNew(keys.column(name), columns.*column);
        }
        for (const std::size_t score : direct) {
            keepNew(keys.directScore(score, snapshot.scoreSettings), columns.scores[score].values());
        }
        for (const auto& [score, fit] : fitted) {
            keepNew(keys.fittedScore(fit), columns.scores[score].values());
        }
        if (const Digest key = keys.calibration(view, snapshot.bins); view.calibration && !findKept(key)) {
            keepCalibration(key, *view.calibration);
        }
        // Last, since whoever finds it takes the whole set in one step, and counts on the rest.
        const Digest key = keyOfContents(*view.images);
        if (keptValues<ContentId>(key, columns.content.size()) != columns.content) {
            keepBytes(key, std::as_bytes(std::span(columns.content)));
        }
    }
}

} // namespace oodscope
