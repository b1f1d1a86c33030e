#pragma once

#include "core/digest.h"

#include <map>
#include <string>

namespace oodscope {

/// One of `count` shares of a job's images.
struct Shard {
    static constexpr std::size_t most = 10'000;

    std::size_t number = 1; ///< From 1 to `count`.
    std::size_t count = 1;

    std::string name() const { return "shard " + std::to_string(number) + " of " + std::to_string(count); }
};

/// What a shard's workspace holds besides the setup of its own images.
struct ShardRecord {
    Shard shard;
    bool isFinished = false;
    std::size_t scored = 0;
    Digest run; ///< The key of its outputs.
    std::size_t storedWidth = 0;
    /// All that the shards of one job must have in common, under the words that a message has for it.
    std::map<std::string, std::string> settings;
};

} // namespace oodscope
