#pragma once

#include "hub/http.h"

#include <optional>

namespace oodscope {

struct RemoteFile {
    std::string path; ///< After the endpoint.
    std::string hash; ///< SHA-256 for a large file, or else Git's SHA-1 of a blob.
    std::optional<std::uint64_t> size;
};

/// Says why the server refused, unless it did not.
void requireSuccess(const HttpAnswer& answer);

/// Goes on from what an earlier try left, and gives `blob` its name only once its hash is right.
/// The caller holds its lock. Throws HubFault, Cancelled and std::system_error.
void downloadBlob(HttpClient& client, const RemoteFile& remote, const std::filesystem::path& blob,
                  const std::function<void(std::uint64_t bytes)>& report, const std::stop_token& stop);

} // namespace oodscope
