#pragma once

#include "core/outputs.h"
#include "formats/hash.h"

#include <array>
#include <cstring>
#include <optional>
#include <vector>

// Results that are slow to work out, each kept in the cache under a key that covers all that it depends on.
// Nothing here throws over the disk, and any thread may call it.
namespace oodscope {

/// A digest of many pieces, in order.
class KeyMaker {
public:
    /// Give the purpose a new version with any change that alters the result.
    explicit KeyMaker(std::string_view purpose) { add(std::span(purpose)); }

    template <typename Value, std::size_t Extent>
    KeyMaker& add(std::span<Value, Extent> values) {
        const std::array both{key_, digestOf(std::as_bytes(values))};
        key_ = digestOf(std::as_bytes(std::span(both)));
        return *this;
    }

    Digest key() const { return key_; }

private:
    Digest key_;
};

/// Mapped, and aligned for doubles.
std::optional<OutputChunk> findKept(Digest key);
/// In place of what the key held. The size must be a multiple of a float's.
void keepBytes(Digest key, std::span<const std::byte> bytes);

/// None unless there are `count` of them.
template <typename Value>
std::optional<std::vector<Value>> keptValues(Digest key, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<Value> && sizeof(Value) % sizeof(float) == 0);
    const auto kept = findKept(key);
    if (!kept || kept->values.size_bytes() != count * sizeof(Value)) {
        return std::nullopt;
    }
    std::vector<Value> values(count);
    std::memcpy(static_cast<void*>(values.data()), kept->values.data(), kept->values.size_bytes());
    return values;
}

} // namespace oodscope
