#include "pipeline/lessons/quantity.h"

#include "core/error.h"
#include "formats/user_text.h"
#include "pipeline/analysis/scored_rows.h"
#include "pipeline/calibration_study.h"
#include "pipeline/comparison.h"
#include "pipeline/threshold.h"

#include <ranges>

namespace oodscope {
namespace {

using Form = QuantityValue::Form;
using Number = std::optional<double>;

std::optional<std::size_t> readyScore(const Snapshot& snapshot, std::string_view id) {
    const auto found = std::ranges::find(snapshot.scores, id, &ScoreInfo::id);
    return found != snapshot.scores.end() && found->isReady
               ? std::optional<std::size_t>(found - snapshot.scores.begin())
               : std::nullopt;
}

/// What a quantity is asked about. Each has what its definition's subject needs.
struct Asked {
    const Snapshot& snapshot;
    Number threshold;
    const LabReading* reading = nullptr;
    const SetView* set = nullptr;
    std::size_t score = 0;

    Number mean(
        const std::vector<double>& column,
        double (*term)(double) = [](double value) { return value; }) const {
        double sum = 0;
        for (const std::uint32_t index : scoredImagesOf(*set->columns)) {
            sum += term(column[index]);
        }
        return std::isnan(sum) ? std::nullopt : Number(sum / static_cast<double>(set->counts.scored));
    }

    Number meanOfScore(std::string_view id, double (*term)(double)) const {
        const auto index = readyScore(snapshot, id);
        return index ? mean(set->columns->scores[*index], term) : std::nullopt;
    }

    Number detection(Estimate DetectionEstimates::* figure) const {
        const auto comparison =
            set->role == Role::Ood ? compareScore(snapshot, score, set->id) : std::nullopt;
        return comparison ? Number((comparison->figures.*figure).value) : std::nullopt;
    }

    Number calibration(double Calibration::* figure) const {
        const auto study =
            studyCalibration(snapshot, {set->id, Binning::EqualWidth, snapshot.bins, snapshot.temperature});
        return study && study->after ? Number(study->after->figures.*figure) : std::nullopt;
    }

    Number rejected() const {
        if (!threshold) {
            return std::nullopt;
        }
        const Verdicts verdicts = verdictsAt(snapshot, *threshold);
        const SetVerdicts& own = *std::ranges::find(verdicts.sets, set->id, &SetVerdicts::set);
        return static_cast<double>(own.flagged) / static_cast<double>(own.scored);
    }
};

enum class Subject : std::uint8_t { Image, Window, Set, SetAndScore };

struct Definition {
    std::string_view name;
    Subject subject;
    Form form;
    Number (*number)(const Asked&) = nullptr;
    std::string (*word)(const Asked&) = nullptr; ///< Empty when there is none.
};

std::string classOf(const Asked& asked) {
    return asked.reading->answersUnknown ? "unknown"
                                         : asked.snapshot.classNames->at(asked.reading->top().classIndex);
}

std::string verdictOf(const Asked& asked) {
    const Number score = asked.reading->score;
    return !score || !asked.threshold ? "" : *score >= *asked.threshold ? "accepted" : "flagged";
}

using enum Subject;
using enum QuantityValue::Form;

constexpr auto definitions = std::to_array<Definition>({
    {"class", Image, Word, nullptr, classOf},
    {"verdict", Image, Word, nullptr, verdictOf},
    {"confidence", Image, Probability, [](const Asked& a) -> Number { return a.reading->top().probability; }},
    {"score", Image, Score, [](const Asked& a) { return a.reading->score; }},
    {"logit", Image, Plain, [](const Asked& a) { return std::optional(a.reading->top().logit); }},
    {"h", Image, Plain, [](const Asked& a) { return a.reading->top().h; }},
    {"g", Image, Plain, [](const Asked& a) { return a.reading->evidence.g; }},
    {"entropy", Image, Plain, [](const Asked& a) { return std::optional(a.reading->entropy); }},
    {"unknown", Image, Probability, [](const Asked& a) { return a.reading->unknown; }},
    {"uncertainty", Image, Probability, [](const Asked& a) { return a.reading->uncertainty; }},
    {"shannon-distance", Image, Rate,
     [](const Asked& a) { return std::optional(a.reading->distance.shannon); }},
    {"gen-distance", Image, Rate,
     [](const Asked& a) { return std::optional(a.reading->distance.generalised); }},

    {"threshold", Window, Score, [](const Asked& a) { return a.threshold; }},
    {"kept", Window, Rate,
     [](const Asked& a) { return a.threshold ? verdictsAt(a.snapshot, *a.threshold).idKept : std::nullopt; }},
    {"temperature", Window, Setting,
     [](const Asked& a) { return std::optional(a.snapshot.temperature.value); }},
    {"gamma", Window, Setting,
     [](const Asked& a) { return std::optional(a.snapshot.scoreSettings.genGamma); }},
    {"classes", Window, Count,
     [](const Asked& a) { return std::optional<double>(a.snapshot.model->layout.classes); }},

    {"rejected", Set, Rate, [](const Asked& a) { return a.rejected(); }},
    {"auroc", SetAndScore, Rate, [](const Asked& a) { return a.detection(&DetectionEstimates::auroc); }},
    {"tnr", SetAndScore, Rate, [](const Asked& a) { return a.detection(&DetectionEstimates::tnrAtTpr95); }},
    {"accuracy", Set, Rate, [](const Asked& a) { return a.calibration(&Calibration::accuracy); }},
    {"ece", Set, Error, [](const Asked& a) { return a.calibration(&Calibration::ece); }},
    {"ece-floor", Set, Error, [](const Asked& a) { return a.calibration(&Calibration::eceNoiseFloor); }},
    {"mean-confidence", Set, Rate,
     [](const Asked& a) {
         return a.set->calibration ? a.calibration(&Calibration::meanConfidence)
                                   : a.mean(a.set->columns->confidence);
     }},
    {"mean-h", Set, Plain, [](const Asked& a) { return a.mean(a.set->columns->h); }},
    {"mean-g", Set, Plain, [](const Asked& a) { return a.mean(a.set->columns->g); }},
    {"mean-uncertainty", Set, Rate,
     [](const Asked& a) { return a.meanOfScore("evidential", [](double score) { return -score; }); }},
    {"called-unknown", Set, Rate,
     [](const Asked& a) {
         return a.meanOfScore("proser", [](double score) { return score < 0 ? 1.0 : 0.0; });
     }},
});

const Definition& definitionOf(const Quantity& quantity) {
    const auto found = std::ranges::find(definitions, quantity.name, &Definition::name);
    if (found == definitions.end()) {
        throw InputError("the unknown quantity " + inQuotes(quantity.name));
    }
    return *found;
}

} // namespace

Quantity parseQuantity(std::string_view text) {
    constexpr std::string_view second = "second.";
    text = trimmed(text);
    Quantity quantity{.isOfSecondModel = text.starts_with(second)};
    text.remove_prefix(quantity.isOfSecondModel ? second.size() : 0);
    if (const std::size_t open = text.find('('); open != std::string_view::npos && text.ends_with(')')) {
        for (const auto argument : text.substr(open + 1, text.size() - open - 2) | std::views::split(',')) {
            quantity.arguments.emplace_back(trimmed({argument.begin(), argument.end()}));
        }
        text = trimmed(text.substr(0, open));
    }
    quantity.name = text;
    const Subject subject = definitionOf(quantity).subject;
    const std::size_t least = subject == Set || subject == SetAndScore ? 1 : 0;
    if (quantity.arguments.size() < least ||
        quantity.arguments.size() > (subject == SetAndScore ? 2 : least)) {
        throw InputError(inQuotes(quantity.name) + (least > 0 ? " without its one set in brackets"
                                                              : " with brackets that it does not take"));
    }
    return quantity;
}

bool isReadInLab(const Quantity& quantity) {
    return quantity.isOfSecondModel || definitionOf(quantity).subject == Image;
}

std::optional<QuantityValue> valueOf(const Quantity& quantity, const LessonScene& scene) {
    const std::size_t which = quantity.isOfSecondModel ? 1 : 0;
    if (which >= scene.models.size() || !scene.models[which].snapshot->model) {
        return std::nullopt;
    }
    const auto& [snapshot, threshold, reading] = scene.models[which];
    const Definition& definition = definitionOf(quantity);
    const auto score =
        quantity.arguments.size() > 1 ? readyScore(*snapshot, quantity.arguments[1]) : snapshot->activeScore;
    if (!score || (definition.subject == Image && !reading)) {
        return std::nullopt;
    }
    Asked asked{*snapshot, threshold, reading ? &*reading : nullptr, nullptr, *score};
    if (!quantity.arguments.empty()) {
        const auto set = std::ranges::find(snapshot->sets, quantity.arguments.front(), &SetView::name);
        if (set == snapshot->sets.end() || set->counts.scored == 0 || set->counts.waiting > 0) {
            return std::nullopt;
        }
        asked.set = &*set;
    }
    if (definition.word != nullptr) {
        const std::string word = definition.word(asked);
        return word.empty() ? std::nullopt : std::optional(QuantityValue{.word = word});
    }
    const auto number = definition.number(asked);
    return number ? std::optional(QuantityValue{definition.form, *number}) : std::nullopt;
}

} // namespace oodscope
