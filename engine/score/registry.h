#pragma once

#include "score/method.h"

#include <span>

namespace oodscope {

/// Every score, the default first.
std::span<const ScoreMethod* const> scoreRegistry();

/// Throws an InputError that lists the ids.
std::size_t indexOfScore(std::string_view id);

/// What the registry says of it, before there is a model.
ScoreInfo describe(const ScoreMethod& method);

/// The first of the method's needs that is not among those met, as a sentence; empty when there is none.
std::string unmetNeed(const ScoreMethod& method, const ScoreNeeds& met);

} // namespace oodscope
