#include "model/heads.h"

namespace oodscope {

Head standardHead(HeadKind kind, std::int64_t classes) {
    return {.kind = kind,
            .name = std::string(namesOf(kind).tensor),
            .classes = classes,
            .hasBias = kind == HeadKind::Linear || kind == HeadKind::DeConfI};
}

void attachHead(Network& network, Head head, std::int64_t features) {
    head.features = features;
    const bool decomposed = head.kind != HeadKind::Linear;
    const std::int64_t inputs = head.twin.empty() ? features : features / 2;
    for (const std::string& name : {head.name, head.twin}) {
        if (name.empty()) {
            continue;
        }
        network.tensors[name + ".weight"] = {{head.classes, inputs},
                                             decomposed ? TensorUse::Dividend : TensorUse::Kernel};
        if (head.hasBias) {
            network.tensors[name + ".bias"] = {{head.classes}, TensorUse::Shift};
        }
    }
    if (decomposed) {
        network.tensors[std::string(divisorLinear) + ".weight"] = {{1, features}, TensorUse::Kernel};
        network.tensors[std::string(divisorLinear) + ".bias"] = {{1}, TensorUse::Shift};
        network.declareNorm(divisorNorm, 1);
    }
    network.head = std::move(head);
}

} // namespace oodscope
