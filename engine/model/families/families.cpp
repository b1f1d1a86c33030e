#include "model/families/families.h"

#include "model/export_advice.h"

#include <regex>

namespace oodscope {
namespace {

struct Family {
    const char* title;
    std::optional<Backbone> (*read)(Checkpoint&, const StatedNetwork&);
    /// The names that a configuration may give it. Many of timm's other variants, such as the anti-aliased
    /// ones, have the same tensors and compute something else.
    const char* kinds;
};

// Some share their first blocks' names, so the one with the more telling names comes first.
constexpr std::array families{
    Family{"oodscope's small CNN", readSmallCnn, "cnn"},
    Family{"a DenseNet", readDenseNet, R"((tv_)?densenet(-bc-)?\d+)"},
    Family{"a WideResNet", readWideResNet, R"(wrn-\d+-\d+)"},
    Family{"a ResNet", readResNet,
           R"(resnet(\d+-cifar)?|(wide_|tv_)?res(net|next)\d+[cdst]?(_2|_\d+x\d+d)?)"},
    Family{"a ConvNeXt", readConvNeXt,
           R"(convnext(_(atto|femto|pico|nano|tiny|small|base|x{0,2}large)(_hnf|_mlp)?)?)"},
    Family{
        "a MobileNet or EfficientNet", readMobileNet,
        R"(mobilenet_v2|tinynet_[a-e]|(tf_)?(efficientnet_(b\d|l2|lite\d)|efficientnetv2_(b\d|(rw_)?[tsml]|xl))"
        R"(|mobilenetv(2|3_(large|small)(_minimal)?)_\d+d?))"},
    Family{"a vision transformer", readViT,
           R"(vit|deit|dinov2(_with_registers)?|(vit|deit3?)_[a-z]+(_distilled)?_patch\d+)"
           R"(((_clip|_plus)?_\d+(_miil)?|(_reg4)?_dinov2))"}};

InputError refusal(const std::string& sentence) {
    return InputError(sentence + std::string(exportAdvice));
}

/// The family that a configuration names.
const Family& familyOf(const StatedNetwork& stated) {
    constexpr std::size_t longestKind = 64;
    const std::string kind = stated.kind.substr(0, longestKind);
    for (const Family& family : families) {
        if (std::regex_match(kind, std::regex(family.kinds))) {
            if (!stated.obstacle.empty()) {
                throw refusal("is configured with " + stated.obstacle + ", which oodscope cannot follow.");
            }
            return family;
        }
    }
    throw refusal("is a " + kind + ", which oodscope cannot run from its weights.");
}

std::optional<Backbone> readAs(const Family& family, Checkpoint& checkpoint, const StatedNetwork& stated) {
    try {
        std::optional<Backbone> found = family.read(checkpoint, stated);
        if (found) {
            attachClassifier(*found, checkpoint);
            checkpoint.requireExactFit(found->builder.network);
            if (stated.hasClassifier && found->builder.network.head.classes == 0) {
                throw InputError("the classifier that its configuration describes is missing");
            }
        }
        return found;
    } catch (const InputError& mismatch) {
        throw refusal("looks like " + std::string(family.title) + ", but " + mismatch.what() +
                      ". It is incomplete, or a variant that oodscope does not know.");
    }
}

} // namespace

Backbone readNetwork(Checkpoint& checkpoint, const StatedNetwork& stated) {
    const Family* named = stated.isBare() ? nullptr : &familyOf(stated);
    for (const Family& family : families) {
        if (named != nullptr && named != &family) {
            continue;
        }
        if (std::optional<Backbone> found = readAs(family, checkpoint, stated)) {
            return std::move(*found);
        }
    }
    const auto& entries = checkpoint.entries();
    const std::string example = entries.empty() ? "" : " (one tensor is " + entries.begin()->first + ")";
    if (named != nullptr) {
        throw refusal("does not hold the " + stated.kind + " that its configuration describes" + example +
                      ".");
    }
    throw refusal("holds the weights of a network that oodscope does not know" + example +
                  ", and weights alone do not say how to run it.");
}

} // namespace oodscope
