#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace oodscope {

enum class HeadKind : std::uint8_t { Linear, DeConfI, DeConfC, DeConfE, Proser, Evidential, CalDetr };

constexpr std::string_view titleOf(HeadKind kind) {
    constexpr std::array<std::string_view, 7> titles{"linear", "DeConf-I",   "DeConf-C", "DeConf-E",
                                                     "PROSER", "evidential", "Cal-DETR"};
    return titles.at(static_cast<std::size_t>(kind));
}

/// Its logits are a quotient, h ÷ g.
constexpr bool isDeConf(HeadKind kind) {
    return kind == HeadKind::DeConfI || kind == HeadKind::DeConfC || kind == HeadKind::DeConfE;
}

/// How an evidential head turns its linear outputs into evidence.
enum class EvidenceFunction : std::uint8_t { Softplus, Relu, Exp };

} // namespace oodscope
