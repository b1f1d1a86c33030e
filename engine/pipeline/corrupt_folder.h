#pragma once

#include "core/corrupted_copy.h"

#include <functional>
#include <optional>

namespace oodscope {

struct CorruptionRequest {
    std::filesystem::path source;
    std::filesystem::path target; ///< A new or empty folder, outside the source.
    /// With none, each image draws its own.
    std::optional<CorruptionKind> kind;
    std::optional<int> severity;
    std::uint64_t seed = 0;
    std::filesystem::path record; ///< If given, a JSON file that says what each image got.
};

/// Writes a corrupted copy of each image, at its own size and under its own relative path. A copy depends
/// only on the image, that path and the request. `onProgress` is given how many are done of how many, on one
/// thread at a time. Throws InputError for the folders; an image that cannot be read fails alone.
CorruptedCopy corruptFolder(const CorruptionRequest& request,
                            const std::function<void(std::size_t, std::size_t)>& onProgress);

} // namespace oodscope
