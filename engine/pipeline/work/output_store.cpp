#include "pipeline/work/output_store.h"

#include "core/error.h"
#include "core/precision_trial.h"
#include "formats/hash.h"
#include "store/mapped_file.h"

#include <cstring>

namespace oodscope {
namespace {

/// Raise it with any change to decoding, resizing or a network that changes an output.
constexpr int pipelineVersion = 3;

/// A kill loses at most this much work, and a snapshot copies at most this many rows.
constexpr auto longestOpen = std::chrono::seconds(10);
constexpr std::size_t mostOpenFloats = std::size_t{4} << 20;

/// Beyond this, rows that the cache does not take go to temporary files.
constexpr std::size_t mostFloatsInMemory = std::size_t{64} << 20;

OutputChunk inMemory(std::vector<float> rows) {
    const auto owner = std::make_shared<const std::vector<float>>(std::move(rows));
    return {owner, *owner};
}

} // namespace

Digest runKey(const ModelInfo& model) {
    const std::string text = std::to_string(pipelineVersion) + "\n" + model.hash + "\n" +
                             describe(model.preprocessing) + "\n" + keyOf(model.precision) + "\n" +
                             model.device;
    return digestOf(std::as_bytes(std::span(text)));
}

Digest shardKey(ModelInfo model) {
    model.device.clear();
    return runKey(model);
}

OutputStore::OutputStore(const ModelInfo& model, bool useCache, const std::filesystem::path& shardFolder)
    : layout_(model.layout) {
    if (!shardFolder.empty()) {
        shards_.emplace(shardFolder, shardKey(model), layout_.storedWidth(), OutputCache::noCap);
    }
    if (useCache) {
        cache_.emplace(defaultCacheFolder(), runKey(model), layout_.storedWidth());
    }
}

OutputStore OutputStore::ofShard(const ModelInfo& model, const std::filesystem::path& folder) {
    OutputStore store(model, false, folder);
    std::swap(store.cache_, store.shards_);
    store.ownShardFolder_ = folder;
    return store;
}

std::optional<RowLocation> OutputStore::findCached(Digest image) {
    if (const auto own = unstored_.find(image, [](RowLocation) { return true; })) {
        return own;
    }
    auto hit = shards_ ? shards_->find(image) : std::nullopt;
    if (!hit && cache_) {
        hit = cache_->find(image);
    }
    if (!hit) {
        return std::nullopt;
    }
    const auto [entry, isNew] = indexOfMapped_.try_emplace(hit->chunk.values.data(), chunks_.size());
    if (isNew) {
        chunks_.push_back(hit->chunk);
    }
    return RowLocation{entry->second, hit->row};
}

RowLocation OutputStore::add(Digest image, ContentId content, std::span<const float> row) {
    const auto now = std::chrono::steady_clock::now();
    if (openRows_.size() >= mostOpenFloats || now - openedAt_ > longestOpen) {
        seal();
    }
    if (openImages_.empty()) {
        openIndex_ = static_cast<std::uint32_t>(chunks_.size());
        chunks_.emplace_back();
        openedAt_ = now;
    }
    openImages_.push_back(image);
    openRows_.insert(openRows_.end(), row.begin(), row.end());
    openRows_.resize(openImages_.size() * layout_.storedWidth());
    std::memcpy(std::span(openRows_).last(layout_.storedWidth() - row.size()).data(), &content,
                sizeof content);
    chunks_[openIndex_].values = openRows_;
    return {openIndex_, static_cast<std::uint32_t>(openImages_.size() - 1)};
}

ImageOutputs OutputStore::at(RowLocation location) const {
    return layout_.split(rowAt(location));
}

ContentId OutputStore::contentAt(RowLocation location) const {
    ContentId content{};
    std::memcpy(&content, std::to_address(rowAt(location).end()), sizeof content);
    return content;
}

void OutputStore::seal() {
    if (openImages_.empty()) {
        return;
    }
    const auto mapped = cache_ ? cache_->add(openImages_, openRows_) : std::nullopt;
    chunks_[openIndex_] = mapped ? *mapped : holdUncached();
    for (std::uint32_t row = 0; !mapped && row < openImages_.size(); ++row) {
        unstored_.add(openImages_[row], {openIndex_, row});
    }
    openImages_.clear();
    openRows_.clear();
}

OutputChunk OutputStore::holdUncached() {
    if (!ownShardFolder_.empty()) {
        throw InputError("The shard's outputs cannot be written to " + ownShardFolder_.string() +
                         ". Check its free space and its permissions, and run the shard again: it goes on "
                         "from where it is.");
    }
    if (auto spilled = floatsInMemory_ >= mostFloatsInMemory ? spillToDisk(openRows_) : std::nullopt) {
        return std::move(*spilled);
    }
    floatsInMemory_ += openRows_.size();
    return inMemory(openRows_);
}

std::vector<OutputChunk> OutputStore::share() const {
    std::vector<OutputChunk> chunks = chunks_;
    if (!openImages_.empty()) {
        chunks[openIndex_] = inMemory(openRows_);
    }
    return chunks;
}

} // namespace oodscope
