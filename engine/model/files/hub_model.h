#pragma once

#include "hub/hub_snapshot.h"

namespace oodscope {

/// Brings the configuration and one set of weights of hf:owner/name into the cache. loadModel() opens the
/// result. Throws InputError and Cancelled.
HubSnapshot fetchHubModel(std::string_view name, const DownloadProgress& progress,
                          const std::stop_token& stop);

} // namespace oodscope
