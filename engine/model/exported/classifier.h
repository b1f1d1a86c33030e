#pragma once

#include "core/model_info.h"
#include "model/exported/graph.h"

#include <stop_token>

namespace oodscope {

/// Tries a graph on made-up images, to learn what it takes and gives. Fills in what that shows of `info`.
/// Throws an InputError whose message follows a file's name.
Runnable openClassifier(ExportedGraph& graph, const PreprocessingChoices& stated, ModelInfo& info,
                        const std::stop_token& stop);

/// The same, for the refusal of a model that was exported in training mode.
[[noreturn]] void refuseTrainingMode();

} // namespace oodscope
