#pragma once

#include "model/network.h"

#include <array>
#include <string_view>

namespace oodscope {

/// A head that a checkpoint marks by the name of its class rows, since their shapes are all alike.
struct NamedHead {
    const char* tensor;
    HeadKind kind;
    EvidenceFunction evidence = EvidenceFunction::Softplus;
};

inline constexpr std::array<NamedHead, 6> namedHeads{
    {{"deconf_i", HeadKind::DeConfI},
     {"deconf_c", HeadKind::DeConfC},
     {"deconf_e", HeadKind::DeConfE},
     {"evidence_softplus", HeadKind::Evidential, EvidenceFunction::Softplus},
     {"evidence_relu", HeadKind::Evidential, EvidenceFunction::Relu},
     {"evidence_exp", HeadKind::Evidential, EvidenceFunction::Exp}}};
inline constexpr const char* divisorLinear = "deconf_g.linear";
inline constexpr const char* divisorNorm = "deconf_g.norm";
/// PROSER's dummy classifiers, beside an ordinary last layer. Their bias includes the calibrated one.
inline constexpr const char* placeholderLayer = "proser";

/// A head under its usual name. attachHead() fills in the feature count.
Head standardHead(HeadKind kind, std::int64_t classes,
                  EvidenceFunction evidence = EvidenceFunction::Softplus);

void attachHead(Network& network, Head head, std::int64_t features);

} // namespace oodscope
