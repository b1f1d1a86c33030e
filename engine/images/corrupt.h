#pragma once

#include "core/corruption.h"
#include "core/picture.h"

namespace oodscope {

/// The size stays, and a grey picture stays grey. With one seed, the severities of a kind share what they can
/// of its chance, such as the direction of a motion. Throws an InputError, with a clause, for a side of
/// 32,767 pixels or more.
Picture corrupted(Picture picture, Corruption corruption, std::uint64_t seed);

} // namespace oodscope
