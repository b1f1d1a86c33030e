#include "formats/checkpoint/find_weights.h"

#include "formats/tensor_view.h"

#include <algorithm>
#include <array>
#include <queue>

namespace oodscope {
namespace {

using Kind = PickleValue::Kind;

constexpr int deepestNesting = 4;
constexpr std::size_t longestKey = 64;
constexpr std::string_view saveStateDict = "torch.save(model.state_dict(), \"weights.pt\")";

constexpr std::array<std::string_view, 14> customaryKeys{
    "state_dict", "model",          "model_state_dict", "model_state", "model_dict", "model_weights",
    "net",        "net_state_dict", "network",          "module",      "weights",    "params",
    "state",      "model_sd"};

/// How the way to a dictionary speaks for its being the model, weakest first.
enum class Route : std::uint8_t { Other, TopLevel, Customary };

struct Place {
    PickleId id{};
    std::string path;
    Route route = Route::TopLevel;
    int depth = 0;
};

struct Candidate {
    Place place;
    bool hasLayers = false; ///< Tells a state dict from a few tensors of statistics.

    auto rank() const { return std::pair(hasLayers, place.route); }
};

/// Visits the entries under text keys. An optimiser keeps its tensors under numbers, so they are never met.
template <typename Visit>
void forEachEntry(const Pickle& pickle, const PickleValue& mapping, const Visit& visit) {
    for (std::size_t index = 0; mapping.isMapping() && index < mapping.items.size(); index += 2) {
        if (const PickleValue& key = pickle[mapping.items[index]]; key.kind == Kind::Text) {
            visit(key.text, mapping.items[index + 1]);
        }
    }
}

Place placeBelow(const Place& parent, std::string_view key, PickleId id) {
    const bool customary =
        parent.route != Route::Other && std::ranges::find(customaryKeys, key) != customaryKeys.end();
    return {id, (parent.depth == 0 ? "" : parent.path + "/") + std::string(key.substr(0, longestKey)),
            customary ? Route::Customary : Route::Other, parent.depth + 1};
}

/// Every dictionary near the top that holds a tensor.
std::vector<Candidate> candidatesIn(const Pickle& pickle) {
    std::vector<Candidate> candidates;
    // One dictionary may be under two keys, and the better route must count.
    std::vector<std::optional<Route>> reachedBy(pickle.values.size());
    std::queue<Place> pending({Place{.id = pickle.root, .path = "the top level"}});
    for (; !pending.empty(); pending.pop()) {
        const Place& place = pending.front();
        const auto descend = [&](std::string_view key, PickleId id) {
            if (place.depth == deepestNesting || pickle[id].items.empty()) {
                return;
            }
            Place below = placeBelow(place, key, id);
            if (auto& best = reachedBy[static_cast<std::size_t>(id)]; best < below.route) {
                best = below.route;
                pending.push(std::move(below));
            }
        };
        const PickleValue& container = pickle[place.id];
        for (std::size_t index = 0; container.kind == Kind::Sequence && index < container.items.size();
             ++index) {
            descend(std::to_string(index), container.items[index]);
        }
        bool hasTensors = false;
        bool hasLayers = false;
        forEachEntry(pickle, container, [&](std::string_view key, PickleId id) {
            if (isTensor(pickle, pickle[id])) {
                hasTensors = true;
                hasLayers = hasLayers || key.ends_with(".weight");
            } else {
                descend(key, id);
            }
        });
        if (hasTensors) {
            candidates.push_back({place, hasLayers});
        }
    }
    return candidates;
}

/// Every nn.Module has this attribute.
bool holdsModule(const Pickle& pickle) {
    return std::ranges::any_of(pickle.values,
                               [](const PickleValue& value) { return value.text == "_modules"; });
}

FileFault ambiguous(std::span<const Candidate> candidates) {
    constexpr std::size_t mostNamed = 8;
    std::string names;
    for (const Candidate& candidate : candidates.first(std::min(candidates.size(), mostNamed))) {
        names += (names.empty() ? "" : ", ") + inQuotes(candidate.place.path);
    }
    return FileFault("holds several sets of weights (" + names +
                     (candidates.size() > mostNamed ? ", ..." : "") +
                     "). Save the classifier's on its own, with " + std::string(saveStateDict) + ".");
}

PickleId stateDictIn(const Pickle& pickle) {
    std::vector<Candidate> candidates = candidatesIn(pickle);
    if (std::ranges::none_of(candidates, &Candidate::hasLayers) && holdsModule(pickle)) {
        throw FileFault("is a whole pickled model, which only the Python code that defined it can load. "
                        "Save its weights with " +
                        std::string(saveStateDict) + ", or export it with torch.jit.trace.");
    }
    if (candidates.empty()) {
        throw FileFault(
            "was written by torch.save, but holds no named tensors. Save the model's weights with " +
            std::string(saveStateDict) + ".");
    }
    const auto best = std::ranges::max(candidates, {}, &Candidate::rank).rank();
    std::erase_if(candidates, [&](const Candidate& candidate) { return candidate.rank() != best; });
    if (candidates.size() > 1) {
        throw ambiguous(candidates);
    }
    return candidates.front().place.id;
}

} // namespace

std::map<std::string, PickledTensor> findWeights(const Pickle& pickle) {
    std::map<std::string, PickledTensor> weights;
    forEachEntry(pickle, pickle[stateDictIn(pickle)], [&](std::string_view name, PickleId id) {
        if (isTensor(pickle, pickle[id])) {
            PickledTensor tensor = tensorIn(pickle, pickle[id], name);
            checkTensorLimits(name, std::max(tensor.layout.shape.size(), tensor.layout.strides.size()),
                              weights.size());
            weights.insert_or_assign(std::string(name), std::move(tensor));
        }
    });
    return weights;
}

} // namespace oodscope
