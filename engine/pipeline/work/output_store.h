#pragma once

#include "core/model_info.h"
#include "store/output_cache.h"

#include <chrono>
#include <optional>
#include <unordered_map>
#include <vector>

namespace oodscope {

/// Covers all that a model's outputs depend on, the image aside.
Digest runKey(const ModelInfo& model);
/// The same for the outputs of shards, which any device may have made.
Digest shardKey(ModelInfo model);

/// The rows of one run. New ones gather in memory, and move to the cache a chunk at a time.
class OutputStore {
public:
    /// It looks in a folder of shards' outputs first, and adds nothing there.
    OutputStore(const ModelInfo& model, bool useCache, const std::filesystem::path& shardFolder = {});
    /// With the folder in place of the cache. add() and seal() throw InputError when it cannot be written.
    static OutputStore ofShard(const ModelInfo& model, const std::filesystem::path& folder);

    std::optional<RowLocation> findCached(Digest image);
    RowLocation add(Digest image, ContentId content, std::span<const float> row);
    /// Valid until the next add() or seal().
    ImageOutputs at(RowLocation location) const;
    std::span<const float> rowAt(RowLocation location) const {
        return oodscope::rowAt(chunks_, location, layout_);
    }
    ContentId contentAt(RowLocation location) const;
    const OutputLayout& layout() const { return layout_; }

    /// Ends the chunk that is being gathered.
    void seal();
    /// Every row so far, in memory that will not change.
    std::vector<OutputChunk> share() const;

private:
    OutputChunk holdUncached();

    OutputLayout layout_;
    std::optional<OutputCache> shards_;
    std::optional<OutputCache> cache_;
    std::vector<OutputChunk> chunks_;
    std::unordered_map<const float*, std::uint32_t> indexOfMapped_;

    std::filesystem::path ownShardFolder_;

    RowIndex unstored_; ///< Sealed rows that the cache lacks.
    std::size_t floatsInMemory_ = 0;
    std::uint32_t openIndex_ = 0; ///< The place in `chunks_` that is kept for the open rows.
    std::vector<Digest> openImages_;
    std::vector<float> openRows_;
    std::chrono::steady_clock::time_point openedAt_;
};

} // namespace oodscope
