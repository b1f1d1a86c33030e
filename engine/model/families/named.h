#pragma once

#include "model/families/builder.h"

#include <string_view>

// The networks that training can start from scratch. Their tensors have the names that the readers know.
namespace oodscope {

/// Each appends everything but the head, and gives the network its title.
Flow appendSmallCnn(Builder& builder);
Flow appendWideResNet(Builder& builder, std::int64_t depth, std::int64_t widening);
Flow appendDenseNetBc(Builder& builder, std::int64_t depth, std::int64_t growth);

/// For a name in core/architectures.h.
Network namedNetwork(std::string_view name, const Head& head);

} // namespace oodscope
