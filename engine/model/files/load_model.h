#pragma once

#include "core/class_list.h"
#include "core/device_choice.h"
#include "core/model_info.h"
#include "model/runnable.h"

#include <filesystem>
#include <optional>
#include <stop_token>

namespace oodscope {

struct LoadedModel {
    ModelInfo info;
    ClassList classes; ///< Empty when the model names none.
    Runnable runnable;
};

/// Takes a file or a model's folder. Throws an InputError that says what the file is and what to do.
LoadedModel loadModel(const std::filesystem::path& path, const PreprocessingChoices& chosen,
                      DeviceChoice device, const std::stop_token& stop = {});

} // namespace oodscope
