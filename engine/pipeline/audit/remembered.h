#pragma once

#include "formats/hash.h"
#include "store/output_cache.h"

#include <cstring>
#include <functional>

namespace oodscope {

/// A digest of many pieces, in order.
class KeyMaker {
public:
    /// Give the purpose a new version with any change that alters the result.
    explicit KeyMaker(std::string_view purpose) { add(std::span(purpose)); }

    template <typename Value, std::size_t Extent>
    void add(std::span<Value, Extent> values) {
        const std::array both{key_, digestOf(std::as_bytes(values))};
        key_ = digestOf(std::as_bytes(std::span(both)));
    }

    Digest key() const { return key_; }

private:
    Digest key_;
};

/// The `count` values that `compute` gives, from the cache if it has them. With no key, always afresh.
template <typename Value>
std::vector<Value> remembered(std::optional<Digest> key, std::size_t count,
                              const std::function<std::vector<Value>()>& compute) {
    static_assert(std::is_trivially_copyable_v<Value> && sizeof(Value) % sizeof(float) == 0);
    if (!key || count == 0) {
        return compute();
    }
    const std::size_t floats = count * sizeof(Value) / sizeof(float);
    OutputCache cache(defaultCacheFolder(), *key, floats);
    if (const auto hit = cache.find(*key)) {
        std::vector<Value> values(count);
        std::memcpy(static_cast<void*>(values.data()), hit->chunk.values.data(), count * sizeof(Value));
        return values;
    }
    std::vector<Value> values = compute();
    cache.add(std::span(&*key, 1), {reinterpret_cast<const float*>(values.data()), floats});
    return values;
}

} // namespace oodscope
