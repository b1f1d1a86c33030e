#include "model/heads.h"

namespace oodscope {

Head standardHead(HeadKind kind, std::int64_t classes, EvidenceFunction evidence) {
    Head head{.kind = kind,
              .name = "fc",
              .classes = classes,
              .hasBias = kind != HeadKind::DeConfC && kind != HeadKind::DeConfE,
              .placeholders = kind == HeadKind::Proser ? 1 : 0,
              .evidence = evidence};
    for (const NamedHead& named : namedHeads) {
        if (named.kind == kind && (kind != HeadKind::Evidential || named.evidence == evidence)) {
            head.name = named.tensor;
        }
    }
    return head;
}

void attachHead(Network& network, Head head, std::int64_t features) {
    head.features = features;
    const bool decomposed = isDeConf(head.kind);
    const std::int64_t inputs = head.twin.empty() ? features : features / 2;
    for (const std::string& name : {head.name, head.twin}) {
        if (name.empty()) {
            continue;
        }
        network.tensors[name + ".weight"] = {{head.classes, inputs},
                                             decomposed ? TensorUse::Dividend : TensorUse::Kernel};
        if (head.hasBias) {
            network.tensors[name + ".bias"] = {{head.classes},
                                               decomposed ? TensorUse::Dividend : TensorUse::Shift};
        }
    }
    if (decomposed) {
        network.tensors[std::string(divisorLinear) + ".weight"] = {{1, features}, TensorUse::Kernel};
        network.tensors[std::string(divisorLinear) + ".bias"] = {{1}, TensorUse::Shift};
        network.declareNorm(divisorNorm, 1);
    }
    if (head.kind == HeadKind::Proser) {
        network.tensors[std::string(placeholderLayer) + ".weight"] = {{head.placeholders, features}};
        network.tensors[std::string(placeholderLayer) + ".bias"] = {{head.placeholders}, TensorUse::Shift};
    }
    network.head = std::move(head);
}

} // namespace oodscope
