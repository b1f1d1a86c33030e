#pragma once

#include "core/model_info.h"
#include "model/exported/graph.h"

#include <stop_token>

namespace oodscope {

/// Tries a graph on made-up images. None unless it gives logits and boxes for some queries, as DETR does;
/// then it fills in what that shows of `info`. Throws an InputError whose message follows a file's name.
std::optional<Runnable> openDetector(ExportedGraph& graph, const PreprocessingChoices& stated,
                                     ModelInfo& info, const std::stop_token& stop);

} // namespace oodscope
