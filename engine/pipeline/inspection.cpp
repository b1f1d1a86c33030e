#include "pipeline/inspection.h"

#include "images/decode.h"
#include "images/preprocess.h"
#include "model/threads.h"

#include "pipeline/work/scores_of.h"
#include "score/decomposition.h"
#include "score/score_input.h"

#include <cmath>
#include <numeric>

namespace oodscope {
namespace {

constexpr std::size_t classesShown = 5;

std::optional<double> idPercentile(const Snapshot& snapshot, const SetView& set, std::size_t index,
                                   std::size_t score) {
    const std::vector<double> id = idScoresOf(snapshot, score);
    if (id.empty()) {
        return std::nullopt;
    }
    const double own = set.columns->scores[score][index];
    return static_cast<double>(std::ranges::count_if(id, [own](double other) { return other < own; })) /
           static_cast<double>(id.size());
}

} // namespace

Inspection inspectOutputs(const ImageOutputs& outputs, double temperature) {
    ScoreInput input;
    input.assign(outputs);
    const auto quotient = outputs.logits.empty() ? std::nullopt : Quotient::of(outputs);

    std::vector<std::size_t> classes(outputs.logits.size());
    std::iota(classes.begin(), classes.end(), 0);
    std::ranges::stable_sort(classes, std::greater{}, [&](std::size_t k) { return input.outputs.logits[k]; });
    classes.resize(std::min(classes.size(), classesShown));

    const double confidence = classes.empty() ? 0 : input.confidenceAt(temperature);
    Inspection inspection{.g = quotient ? std::optional(quotient->g()) : std::nullopt};
    for (const std::size_t k : classes) {
        inspection.topClasses.push_back(
            {.classIndex = static_cast<std::int32_t>(k),
             .probability =
                 confidence * std::exp((input.logProbabilities[k] - input.logProbabilities[input.predicted]) /
                                       temperature),
             .logit = input.outputs.logits[k],
             .h = quotient ? std::optional(quotient->h(k)) : std::nullopt});
    }
    return inspection;
}

std::optional<Inspection> inspect(const Snapshot& snapshot, ImageRef image) {
    const SetView* set = snapshot.find(image.set);
    if (set == nullptr || image.index >= set->images->size() || !set->isScored(image.index)) {
        return std::nullopt;
    }
    Inspection inspection = inspectOutputs(snapshot.outputsOf(*set, image.index), snapshot.temperature.value);
    for (std::size_t score = 0; score < snapshot.scores.size(); ++score) {
        inspection.idPercentiles.push_back(idPercentile(snapshot, *set, image.index, score));
    }
    if (const ImageOutputs outputs = snapshot.outputsOf(*set, image.index); !outputs.unknown.empty()) {
        inspection.unknownLogit = outputs.unknown.front();
    } else if (snapshot.model->isEvidential) {
        inspection.dirichlet.emplace(outputs.logits);
    }
    return inspection;
}

Picture loadPreview(const std::filesystem::path& file, int longestSide) {
    const ThreadLimit oneThread(1);
    return decodePreview(file, longestSide);
}

Picture loadModelInput(const std::filesystem::path& file, const Preprocessing& preprocessing) {
    const ThreadLimit oneThread(1);
    Picture input;
    withPicture(file, [&](const Picture& picture) { input = inputFor(picture, preprocessing); });
    return input;
}

} // namespace oodscope
