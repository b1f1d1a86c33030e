#pragma once

#include "hub/hub_snapshot.h"
#include "model/files/load_model.h"

namespace oodscope {

/// Brings the configuration and one set of weights of hf:owner/name into the cache. loadModel() opens the
/// result. Throws InputError and Cancelled.
HubSnapshot fetchHubModel(std::string_view name, const DownloadProgress& progress,
                          const std::stop_token& stop);

/// loadModel() for a file or an hf: name, which gives way to its file.
LoadedModel loadFileOrHubModel(std::filesystem::path& source, const PreprocessingChoices& preprocessing,
                               DeviceChoice device, const DownloadProgress& progress,
                               const std::stop_token& stop);

} // namespace oodscope
