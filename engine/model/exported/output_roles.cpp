#include "model/exported/output_roles.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace oodscope {
namespace {

using Endings = std::span<const SampledEnding>;

struct Terms {
    const SampledEnding* h = nullptr;
    const SampledEnding* g = nullptr;
};

const SampledEnding* named(Endings endings, std::initializer_list<std::string_view> names) {
    const auto found = std::ranges::find_first_of(endings, names, {}, &Ending::name);
    return found == endings.end() ? nullptr : &*found;
}

bool isQuotient(const SampledEnding& logits, const SampledEnding& h, const SampledEnding& g) {
    if (logits.width != h.width || logits.logitValues.size() != h.returnedValues.size()) {
        return false;
    }
    for (std::size_t index = 0; index < logits.logitValues.size(); ++index) {
        const float quotient = h.returnedValues[index] / g.returnedValues[index / h.width];
        if (!(std::abs(logits.logitValues[index] - quotient) <= 1e-5F + 1e-3F * std::abs(quotient))) {
            return false;
        }
    }
    return true;
}

/// Why the outputs that are called h and g cannot be those; empty when they can.
std::string faultOf(Terms terms, Endings endings) {
    if (terms.h->width == 0 || terms.g->width != 1) {
        return "h must be one vector for each image, and g one number";
    }
    const auto logits = std::ranges::find_if(endings, &Ending::isNamedLogits);
    return logits == endings.end() || isQuotient(*logits, *terms.h, *terms.g) ? ""
                                                                              : "its logits are not h ÷ g";
}

std::optional<Terms> termsOfAnotherOutput(const Dataflow& flow, Endings endings) {
    for (const SampledEnding& g : endings) {
        for (const SampledEnding& h : endings) {
            // Where g happens to be 1, only the graph tells h from the logits.
            const auto isTheirQuotient = [&](const SampledEnding& logits) {
                return !flow.isComputedFrom(h.returned, logits.logits) && isQuotient(logits, h, g);
            };
            if (g.width == 1 && h.width > 1 && std::ranges::any_of(endings, isTheirQuotient)) {
                return Terms{&h, &g};
            }
        }
    }
    return std::nullopt;
}

/// Two branches and nothing made of them: class scores, and one number that can be a divisor.
std::optional<Terms> termsByShape(const Dataflow& flow, Endings endings) {
    std::vector<const SampledEnding*> leaves;
    for (const SampledEnding& ending : endings) {
        if (std::ranges::none_of(endings, [&](const SampledEnding& other) {
                return &other != &ending && other.width > 0 &&
                       flow.isComputedFrom(other.returned, ending.returned);
            })) {
            leaves.push_back(&ending);
        }
    }
    if (leaves.size() != 2 || std::ranges::any_of(endings, &Ending::isNamedLogits)) {
        return std::nullopt;
    }
    std::ranges::sort(leaves, {}, &SampledEnding::width);
    const SampledEnding& g = *leaves.front();
    const SampledEnding& h = *leaves.back();
    const bool isCalledOtherwise =
        std::ranges::any_of(std::array{"conf", "cert", "prob", "score", "logit"}, [&](const char* word) {
            return g.name.find(word) != std::string::npos || h.name.find(word) != std::string::npos;
        });
    // A bare linear layer is positive only by chance.
    const bool isPositive = !(g.features && g.squashing.empty()) &&
                            std::ranges::all_of(g.returnedValues, [](float value) { return value > 0; });
    const bool fits = g.width == 1 && h.width > 1 && h.squashing.empty() && isPositive && !isCalledOtherwise;
    return fits ? std::optional(Terms{&h, &g}) : std::nullopt;
}

/// Whether it is the features of the other's last layer, normalised or the like.
bool isEmbeddingOf(const Dataflow& flow, const SampledEnding& ending, const Ending& other) {
    if (!other.features || !flow.isComputedFrom(ending.logits, *other.features) ||
        flow.buildsOn(ending.logits, *other.features)) {
        return false;
    }
    const std::optional<LastLayer> layer = layerOf(flow, other);
    return layer && layer->weight.size() == ending.width * layer->bias.size();
}

/// One called "logits"; else the first that is no other's embedding, and for choice a wide one from a layer.
const Ending& likeliestClasses(const Dataflow& flow, Endings endings) {
    return *std::ranges::max_element(endings, {}, [&](const SampledEnding& ending) {
        const bool isFinal = std::ranges::none_of(endings, [&](const Ending& other) {
            return flow.buildsOn(other.logits, ending.logits) || isEmbeddingOf(flow, ending, other);
        });
        return std::array{ending.isNamedLogits(), isFinal, ending.width > 1, ending.features.has_value()};
    });
}

} // namespace

OutputRoles rolesOf(const Dataflow& flow, Endings endings) {
    const auto taken = [](Terms terms, const std::string& reason) {
        return OutputRoles{*terms.h,
                           *terms.g,
                           {"The model's output " + terms.h->label + " is taken for h and " + terms.g->label +
                            " for g, " + reason}};
    };
    std::vector<std::string> notes;
    const Terms byName{named(endings, {"h", "deconf_h", "dividend", "numerator"}),
                       named(endings, {"g", "deconf_g", "divisor", "denominator"})};
    if (byName.h != nullptr && byName.g != nullptr) {
        const std::string fault = faultOf(byName, endings);
        if (fault.empty()) {
            return {*byName.h, *byName.g};
        }
        notes.push_back("The model's h and g are not used: " + fault + ".");
    } else if (const auto verified = termsOfAnotherOutput(flow, endings)) {
        return taken(*verified, "since its logits are their quotient.");
    } else if (const auto shaped = termsByShape(flow, endings)) {
        return taken(*shaped,
                     "by their shapes, so the logits are h ÷ g. If that is wrong, export it with its "
                     "class scores named \"logits\".");
    }
    const Ending& classes = likeliestClasses(flow, endings);
    notes.push_back("The model has several outputs. The one taken for the classes is " + classes.label + ".");
    return {.classes = classes, .notes = std::move(notes)};
}

} // namespace oodscope
