#pragma once

#include "core/model_info.h"
#include "store/output_cache.h"

#include <chrono>
#include <optional>
#include <unordered_map>
#include <vector>

namespace oodscope {

/// The rows of one run. New ones gather in memory, and move to the cache a chunk at a time.
class OutputStore {
public:
    OutputStore(const ModelInfo& model, bool useCache);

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
    OutputLayout layout_;
    std::optional<OutputCache> cache_;
    std::vector<OutputChunk> chunks_;
    std::unordered_map<const float*, std::uint32_t> indexOfMapped_;

    std::unordered_map<Digest, RowLocation, Digest::Hasher> unstored_; ///< Sealed rows that the cache lacks.
    std::uint32_t openIndex_ = 0; ///< The place in `chunks_` that is kept for the open rows.
    std::vector<Digest> openImages_;
    std::vector<float> openRows_;
    std::chrono::steady_clock::time_point openedAt_;
};

} // namespace oodscope
