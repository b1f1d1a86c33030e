// The head that a checkpoint has: a published one, or one that fine-tuning put in its place.
#include "model/families/family.h"
#include "model/heads.h"

#include <algorithm>
#include <charconv>

namespace oodscope {
namespace {

constexpr std::array headContainers{"fc", "linear", "classifier", "head.fc", "heads.head", "head", "heads"};

/// A layer with tensors in a head, which may be nn.Sequentials within each other.
struct Module {
    std::string name;
    std::vector<int> place; ///< Its index in each of them.

    /// Whether no layer without tensors, such as an activation, can lie between the two.
    bool directlyFollows(const Module& other) const {
        std::vector<int> next = other.place;
        if (!next.empty()) {
            ++next.back();
        }
        return place == next;
    }
};

/// The numbers in ".1.0"; none if it holds anything else.
std::optional<std::vector<int>> placeIn(std::string_view path) {
    std::vector<int> place;
    while (path.starts_with('.')) {
        const auto [end, error] =
            std::from_chars(path.data() + 1, path.data() + path.size(), place.emplace_back());
        if (error != std::errc()) {
            return std::nullopt;
        }
        path.remove_prefix(static_cast<std::size_t>(end - path.data()));
    }
    return path.empty() ? std::optional(place) : std::nullopt;
}

std::vector<Module> headModules(const Checkpoint& checkpoint, const Network& network) {
    for (const std::string_view container : headContainers) {
        std::map<std::vector<int>, std::string> byPlace;
        for (const auto& [name, entry] : checkpoint.entries()) {
            const std::string module = name.substr(0, name.rfind('.'));
            if (module.starts_with(container) && !network.tensors.contains(name)) {
                if (const auto place = placeIn(std::string_view(module).substr(container.size()))) {
                    byPlace[*place] = module;
                }
            }
        }
        std::vector<Module> modules;
        modules.reserve(byPlace.size());
        for (const auto& [place, name] : byPlace) {
            modules.push_back({name, place});
        }
        if (!modules.empty()) {
            return modules;
        }
    }
    return {};
}

/// Appends all but the last of the modules, which are linear layers and BatchNorms.
void appendHiddenLayers(Backbone& backbone, const Checkpoint& checkpoint,
                        const std::vector<Module>& modules) {
    // Before the first linear layer, a gap in the numbers is dropout or a reshaping.
    bool afterLinear = false;
    bool activated = false;
    bool assumed = false;
    for (std::size_t index = 0; index + 1 < modules.size(); ++index) {
        const std::string& name = modules[index].name;
        const bool isNorm = checkpoint.hasPrefix(name + ".running_");
        afterLinear = afterLinear || !isNorm;
        activated = activated && isNorm;
        const bool isApart = !modules[index + 1].directlyFollows(modules[index]);
        if (isApart && !afterLinear) {
            backbone.notes.push_back("The weights do not say what follows " + name +
                                     ". It is taken for dropout; if it is an activation, export the model.");
        }
        const bool hasGap = afterLinear && isApart;
        if (hasGap && (activated || !backbone.isAllRelu)) {
            throw InputError("its head has hidden layers, and weights do not say what follows " + name);
        }
        activated = activated || hasGap;
        assumed = assumed || hasGap;
        const Activation activation = hasGap ? Activation::Relu : Activation::None;
        Flow& x = backbone.features;
        x = isNorm ? backbone.builder.batchNorm(x, name, activation)
                   : backbone.builder.withKernel(x, {checkpoint.shapeOf(name + ".weight", 2)[0], x.channels},
                                                 {.name = name,
                                                  .hasBias = checkpoint.hasPrefix(name + ".bias"),
                                                  .activation = activation});
    }
    if (assumed) {
        backbone.notes.emplace_back(
            "The weights do not say which activation the head's hidden layers have. ReLU "
            "is run, as in the rest of the network; if yours has another, export it.");
    }
}

Head headOf(Backbone& backbone, const Checkpoint& checkpoint) {
    for (const NamedHead& named : namedHeads) {
        const std::string name = named.tensor;
        if (checkpoint.hasPrefix(name + ".")) {
            const std::int64_t classes = checkpoint.shapeOf(name + ".weight", 2)[0];
            if (classes < 2) {
                throw InputError("its " + std::string(titleOf(named.kind)) + " head has only one class");
            }
            return standardHead(named.kind, classes, named.evidence);
        }
    }
    const std::vector<Module> modules = headModules(checkpoint, backbone.builder.network);
    if (modules.empty()) {
        return {};
    }
    appendHiddenLayers(backbone, checkpoint, modules);
    const std::string& name = modules.back().name;
    const std::int64_t classes = checkpoint.shapeOf(name + ".weight", 2)[0];
    Head head{.name = name, .classes = classes, .hasBias = checkpoint.hasPrefix(name + ".bias")};
    std::transform(modules.begin(), modules.end() - 1, std::back_inserter(head.hidden),
                   [](const Module& module) { return module.name; });
    return head;
}

} // namespace

void attachClassifier(Backbone& backbone, const Checkpoint& checkpoint) {
    Head head = backbone.head ? *backbone.head : headOf(backbone, checkpoint);
    const std::string placeholders = placeholderLayer;
    if (head.kind == HeadKind::Linear && head.classes > 1 && checkpoint.hasPrefix(placeholders + ".")) {
        head.kind = HeadKind::Proser;
        head.placeholders = checkpoint.shapeOf(placeholders + ".weight", 2)[0];
    }
    attachHead(backbone.builder.network, head, backbone.features.channels);
}

} // namespace oodscope
