#pragma once

#include "core/setup.h"
#include "core/shard.h"

#include <functional>

// A job in shares that run apart. Each stores the outputs of its images and fits nothing; merging them gives
// a workspace whose images need no model. All of it throws InputError.
namespace oodscope {

/// The folder beside a shard's or a merged workspace that holds its outputs.
std::filesystem::path outputsBeside(const std::filesystem::path& workspace);

struct ShardOutcome {
    std::size_t images = 0;
    std::size_t resumed = 0;       ///< Stored by an earlier call.
    std::vector<Problem> failures; ///< With whole paths.
    double seconds = 0;
};

/// Scores the shard's share of the snapshot's sets into the workspace `file` and the folder beside it, and
/// goes on from whatever is there. The snapshot has the whole sets, and its model's final settings.
ShardOutcome scoreShard(const Snapshot& snapshot, Shard shard, const std::filesystem::path& file,
                        const std::function<void(std::size_t done, std::size_t all)>& onProgress);

/// Writes the workspace `merged`, with links to the shards' outputs beside it, or copies on another disk.
/// It first names every shard that is missing, unfinished, damaged or of another job, and writes nothing
/// if there is one. Gives the key of the outputs.
Digest mergeShards(std::span<const std::filesystem::path> files, const std::filesystem::path& merged);

/// Throws unless the model gives the outputs of that key, as it would otherwise run on every image again.
void checkSuitsShards(const ModelInfo& model, Digest run);

} // namespace oodscope
