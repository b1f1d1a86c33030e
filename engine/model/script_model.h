#pragma once

#include "core/model_info.h"
#include "model/runnable.h"

#include <c10/core/Device.h>

#include <span>
#include <stop_token>

namespace oodscope {

/// Loads a TorchScript classifier and tries it on made-up images, to learn what it takes and gives.
/// Fills in what that shows of `info`. Throws an InputError whose message follows a file's name.
Runnable openScriptModel(std::span<const std::byte> archive, const PreprocessingChoices& stated,
                         c10::Device device, ModelInfo& info, const std::stop_token& stop);

} // namespace oodscope
