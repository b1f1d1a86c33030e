#include "pipeline/temperature_fit.h"

#include "core/error.h"
#include "core/text.h"
#include "metrics/temperature_fit.h"

namespace oodscope {
namespace {

std::uint8_t foldOf(ContentId content) {
    constexpr std::uint64_t seed = 0x7E39;
    return static_cast<std::uint8_t>(partOf(content, temperatureFolds, seed));
}

bool fitsTemperature(const SetView& set) {
    return set.role == Role::Id && set.calibration;
}

std::string warningFor(double temperature, std::size_t mistakes) {
    const std::string stops = "the fit stops at its bound, " + exactText(temperature) + ". ";
    if (temperature == Temperature::least) {
        return mistakes == 0 ? "The model makes no mistake on these images, so " + stops +
                                   "Add harder or more images before you use it."
                             : "The best temperature is lower still, but " + stops +
                                   "Check that the model gives logits.";
    }
    if (temperature == Temperature::most) {
        return "The best temperature is higher still, but " + stops +
               "Check the labels and the preprocessing.";
    }
    // It is the mistakes that hold a temperature up.
    constexpr std::size_t enoughMistakes = 10;
    return mistakes < enoughMistakes ? "The temperature rests on fewer than 10 mistakes, so it is rough. Add "
                                       "more labelled id images."
                                     : "";
}

} // namespace

std::optional<double> TemperatureFit::heldOutFor(ContentId content) const {
    return wasFittedOn(content) ? withoutFold[foldOf(content)] : temperature.value;
}

std::string whyNoTemperatureFit(const Snapshot& snapshot) {
    return snapshot.model && std::ranges::any_of(snapshot.sets, fitsTemperature)
               ? ""
               : "A temperature is fitted on labelled id images. Add, as id, a folder of images that the "
                 "model "
                 "was not trained on, with a sub-folder for each class.";
}

TemperatureFit fitTemperature(const Snapshot& snapshot, const std::stop_token& stop) {
    if (const std::string reason = whyNoTemperatureFit(snapshot); !reason.empty()) {
        throw InputError(reason);
    }
    TemperatureFit fit;
    std::vector<LabelledLogits> rows;
    std::size_t mistakes = 0;
    for (const SetView& set : snapshot.sets) {
        if (!fitsTemperature(set)) {
            continue;
        }
        for (std::size_t index = 0; index < set.images->size(); ++index) {
            if (const std::int32_t label = set.labelOf(index); label != noLabel && set.isScored(index)) {
                const ContentId content = set.columns->content[index];
                rows.push_back({snapshot.outputsOf(set, index).logits, label, foldOf(content)});
                fit.fittedOn.push_back(content);
                mistakes += set.columns->predicted[index] != label ? 1 : 0;
            }
        }
    }
    std::ranges::sort(fit.fittedOn);
    const FoldTemperatures fitted = fitTemperatures(rows, stop);
    fit.temperature = {.value = fitted.onAll, .isFitted = true};
    fit.images = rows.size();
    fit.warning = warningFor(fitted.onAll, mistakes);
    fit.withoutFold.assign(fitted.without.begin(), fitted.without.end());
    return fit;
}

} // namespace oodscope
