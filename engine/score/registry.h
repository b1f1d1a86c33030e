#pragma once

#include "core/model_info.h"
#include "core/snapshot.h"
#include "score/method.h"

namespace oodscope {

/// Every score, the default first.
std::span<const ScoreMethod* const> scoreRegistry();

/// The registry as it stands for this model; with none, nothing is ruled out.
std::vector<ScoreInfo> describeScores(const ModelInfo* model);

/// Throws an InputError that lists the ids.
std::size_t indexOfScore(std::string_view id);

} // namespace oodscope
