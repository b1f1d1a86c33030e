#pragma once

#include "core/device_choice.h"
#include "core/epoch_report.h"
#include "core/image_list.h"
#include "core/picture.h"

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

namespace oodscope {

enum class TrainedHead : std::uint8_t { Linear, DeConfC };

struct TrainingRequest {
    std::filesystem::path data; ///< A sub-folder for each class.
    std::filesystem::path out;
    std::string architecture;
    TrainedHead head = TrainedHead::Linear;
    std::optional<PixelSize> size; ///< The architecture's usual one when not given.
    int epochs = 30;
    std::uint64_t seed = 0;
    DeviceChoice device;
};

struct TrainingStart {
    std::string architecture;
    std::string device;
    std::size_t images = 0;
    std::size_t classes = 0;
    std::vector<Problem> leftOut;
};

struct TrainingObserver {
    std::function<void(const TrainingStart&)> onStart;
    std::function<void(const EpochReport&)> onEpoch;
};

/// Trains from scratch, and writes one safetensors file that holds its own preprocessing and classes. Blocks.
void trainModel(const TrainingRequest& request, const TrainingObserver& observer,
                const std::stop_token& stop = {});

} // namespace oodscope
