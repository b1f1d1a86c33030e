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
    network.tensors[head.name + ".weight"] = {{head.classes, features},
                                              decomposed ? TensorUse::Dividend : TensorUse::Kernel};
    if (head.hasBias) {
        network.tensors[head.name + ".bias"] = {{head.classes}, TensorUse::Shift};
    }
    if (decomposed) {
        network.tensors[std::string(divisorLinear) + ".weight"] = {{1, features}, TensorUse::Kernel};
        network.tensors[std::string(divisorLinear) + ".bias"] = {{1}, TensorUse::Shift};
        network.declareNorm(divisorNorm, 1);
    }
    network.head = std::move(head);
}

} // namespace oodscope
