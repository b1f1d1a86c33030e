#include "train/starting_point.h"

#include "model/families/named.h"
#include "model/heads.h"
#include "model/recognise.h"

#include <ATen/ops/tensor.h>

namespace oodscope {
namespace {

Head headFor(const Recipe& recipe, Head head) {
    head.kind = recipe.head;
    head.placeholders = recipe.head == HeadKind::Proser ? static_cast<std::int64_t>(recipe.placeholders) : 0;
    return head;
}

Head newHead(const Recipe& recipe, std::int64_t classes) {
    return headFor(recipe, standardHead(recipe.head, classes, recipe.evidence));
}

bool isLinear(HeadKind kind) {
    return kind == HeadKind::Linear || kind == HeadKind::Proser;
}

void eraseLayers(auto& tensors, const std::vector<std::string>& layers) {
    for (const std::string& layer : layers) {
        std::erase_if(tensors, [&](const auto& named) { return named.first.starts_with(layer + "."); });
    }
}

} // namespace

NativeModel freshModel(std::string_view architecture, std::int64_t classes, const Recipe& recipe) {
    NativeModel model{.network = namedNetwork(architecture, newHead(recipe, classes))};
    model.weights = initialWeights(model.network, recipe.seed);
    return model;
}

bool canKeepLastLayer(const Head& head, const Recipe& recipe) {
    return head.classes > 1 &&
           (isLinear(head.kind) ? isLinear(recipe.head) : head.name == newHead(recipe, head.classes).name);
}

NativeModel withHead(const NativeModel& model, const StatedNetwork& stated, std::int64_t classes,
                     std::span<const std::int64_t> keptRows, const Recipe& recipe) {
    const Head& old = model.network.head;
    NativeModel result = model;
    Head head = newHead(recipe, classes);
    // Trained placeholders carry a calibrated bias, so they always start anew.
    eraseLayers(result.weights, {placeholderLayer});
    if (keptRows.empty()) {
        eraseLayers(result.weights, {old.name, old.twin, divisorLinear, divisorNorm});
        eraseLayers(result.weights, old.hidden);
        // Read again, since what some families take as their features depends on the classifier.
        result = recognise(result.weights, stated).model;
    } else {
        eraseLayers(result.network.tensors, {placeholderLayer});
        head = headFor(recipe, old);
        head.classes = classes;
        const at::Tensor rows = at::tensor(at::IntArrayRef(keptRows.data(), keptRows.size()));
        for (const std::string& name :
             {old.name + ".weight", old.name + ".bias", old.twin + ".weight", old.twin + ".bias"}) {
            if (result.weights.contains(name)) {
                result.weights[name] = result.weights[name].index_select(0, rows);
            }
        }
    }
    Network added;
    attachHead(added, head, result.network.head.features);
    attachHead(result.network, head, result.network.head.features);
    result.weights.merge(initialWeights(added, recipe.seed));
    return result;
}

} // namespace oodscope
