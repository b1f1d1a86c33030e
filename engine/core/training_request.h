#pragma once

#include "core/device_choice.h"
#include "core/preprocessing.h"
#include "core/recipe.h"

#include <filesystem>
#include <vector>

namespace oodscope {

struct TrainingRequest {
    static constexpr double mostValidation = 0.5;

    std::filesystem::path data;       ///< A sub-folder for each class.
    std::filesystem::path labels;     ///< A detector's COCO annotations; its sub-folders then mean nothing.
    std::vector<std::string> unknown; ///< Sub-folders that training never sees.
    std::filesystem::path validation; ///< A folder like `data`. Without one, a share of `data` is kept aside.
    double validationShare = 0.1;

    std::string architecture; ///< One of these two.
    std::filesystem::path from;
    std::filesystem::path classesFile; ///< The class names of `from`, in place of its own.
    /// Wins over what `from` says, or over the architecture's size and the images' own mean and std.
    PreprocessingChoices preprocessing;
    Recipe recipe;
    DeviceChoice device;

    std::filesystem::path out;
    std::filesystem::path baseline; ///< If given, a twin with a linear head is trained first, and goes there.

    Origin origin() const { return from.empty() ? Origin::Scratch : Origin::Model; }
    bool operator==(const TrainingRequest&) const = default;
};

} // namespace oodscope
