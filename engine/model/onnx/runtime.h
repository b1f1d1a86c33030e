#pragma once

#include "model/exported/graph.h"

#include <span>
#include <stop_token>

namespace oodscope {

/// Large fp32 initialisers travel beside a model, since one message can hold only 2 GiB.
struct LentTensor {
    std::string name;
    std::vector<std::int64_t> shape;
    std::string bytes;
};

struct RuntimeRequest {
    std::string model; ///< Serialised.
    std::span<LentTensor> tensors;
    std::string input;
    bool takesBytes = false;
    std::vector<std::string> outputs;
    bool hasPooling = false;
};

/// Each call of the result runs on its caller's thread alone, so the Runtime has no threads of its own.
/// Throws an InputError whose message follows a file's name.
ExportedGraph::Forward startRuntime(const RuntimeRequest& request, const std::stop_token& stop);

} // namespace oodscope
