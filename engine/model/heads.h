#pragma once

#include "model/network.h"

#include <array>
#include <string_view>

namespace oodscope {

struct HeadNames {
    HeadKind kind;
    std::string_view title;
    /// Where a checkpoint keeps its class rows. DeConf-C and -E have the same shapes, so the name tells them
    /// apart.
    std::string_view tensor;
};

inline constexpr std::array<HeadNames, 4> headNames{{{HeadKind::Linear, "linear", "fc"},
                                                     {HeadKind::DeConfI, "DeConf-I", "deconf_i"},
                                                     {HeadKind::DeConfC, "DeConf-C", "deconf_c"},
                                                     {HeadKind::DeConfE, "DeConf-E", "deconf_e"}}};
inline constexpr const char* divisorLinear = "deconf_g.linear";
inline constexpr const char* divisorNorm = "deconf_g.norm";

constexpr const HeadNames& namesOf(HeadKind kind) {
    return headNames.at(static_cast<std::size_t>(kind));
}

/// A head under its usual name. attachHead() fills in the feature count.
Head standardHead(HeadKind kind, std::int64_t classes);

void attachHead(Network& network, Head head, std::int64_t features);

} // namespace oodscope
