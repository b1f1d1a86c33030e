#pragma once

#include "hub/hub_settings.h"

#include <functional>
#include <optional>
#include <set>
#include <stop_token>

namespace oodscope {

/// Is given lines such as "model.safetensors, 34 of 98 MB", up to ten times a second.
using DownloadProgress = std::function<void(const std::string&)>;

/// Gives a file's place in the cache, or none when the model has no such file. All are of one commit.
using HubFiles = std::function<std::optional<std::filesystem::path>(const std::string& name)>;

/// Asks for the files that it needs, and gives the one to open. None when the model lacks them.
using FileChoice = std::function<std::optional<std::filesystem::path>(const HubFiles&)>;

struct HubSnapshot {
    std::filesystem::path file;
    std::string note;               ///< Says why the cached copy was taken, if the Hub failed.
    std::set<std::string> uncached; ///< Files that were asked for in vain, though the Hub may have them.
};

/// Brings the files of `name`, such as hf:owner/name, into the cache. `wanted` says what `choose` looks for.
/// Throws InputError and Cancelled.
HubSnapshot fetchSnapshot(std::string_view name, const HubSettings& settings, const FileChoice& choose,
                          std::string_view wanted, const DownloadProgress& progress,
                          const std::stop_token& stop);

} // namespace oodscope
