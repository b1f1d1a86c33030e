#include "pipeline/work/output_store.h"

#include "core/precision_trial.h"
#include "formats/hash.h"

#include <cstring>

namespace oodscope {
namespace {

/// Raise it with any change to decoding, resizing or a network that changes an output.
constexpr int pipelineVersion = 2;

/// A kill loses at most this much work, and a snapshot copies at most this many rows.
constexpr auto longestOpen = std::chrono::seconds(10);
constexpr std::size_t mostOpenFloats = std::size_t{4} << 20;

Digest runKey(const ModelInfo& model) {
    const std::string text = std::to_string(pipelineVersion) + "\n" + model.hash + "\n" +
                             describe(model.preprocessing) + "\n" + keyOf(model.precision) + "\n" +
                             model.device;
    return digestOf(std::as_bytes(std::span(text)));
}

OutputChunk inMemory(std::vector<float> rows) {
    const auto owner = std::make_shared<const std::vector<float>>(std::move(rows));
    return {owner, *owner};
}

} // namespace

OutputStore::OutputStore(const ModelInfo& model, bool useCache) : layout_(model.layout) {
    if (useCache) {
        cache_.emplace(defaultCacheFolder(), runKey(model), layout_.storedWidth());
    }
}

std::optional<RowLocation> OutputStore::findCached(Digest image) {
    if (const auto own = unstored_.find(image); own != unstored_.end()) {
        return own->second;
    }
    const auto hit = cache_ ? cache_->find(image) : std::nullopt;
    if (!hit) {
        return std::nullopt;
    }
    const auto [entry, isNew] = indexOfMapped_.emplace(hit->chunk.values.data(), chunks_.size());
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
    chunks_[openIndex_] = mapped ? *mapped : inMemory(openRows_);
    for (std::uint32_t row = 0; !mapped && row < openImages_.size(); ++row) {
        unstored_[openImages_[row]] = {openIndex_, row};
    }
    openImages_.clear();
    openRows_.clear();
}

std::vector<OutputChunk> OutputStore::share() const {
    std::vector<OutputChunk> chunks = chunks_;
    if (!openImages_.empty()) {
        chunks[openIndex_] = inMemory(openRows_);
    }
    return chunks;
}

} // namespace oodscope
