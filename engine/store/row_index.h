#pragma once

#include "core/digest.h"
#include "core/outputs.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

namespace oodscope {

/// Where the rows of each key lie. It is one flat table, as a node for each of a million keys would take
/// three times the memory and ten times as long to fill.
class RowIndex {
public:
    void reserve(std::size_t keys) {
        if (3 * keys <= 2 * slots_.size()) {
            return;
        }
        const std::vector<Slot> former =
            std::exchange(slots_, std::vector<Slot>(std::bit_ceil(3 * keys / 2 + 1)));
        for (const Slot& slot : former) {
            if (slot.isUsed()) {
                place(slot);
            }
        }
    }

    /// A key may have several.
    void add(Digest key, RowLocation location) {
        reserve(++size_);
        place({key, location});
    }

    /// The first that `isUsable` accepts.
    std::optional<RowLocation> find(Digest key, const auto& isUsable) const {
        for (std::size_t at = key.low; !slots_.empty() && slots_[wrapped(at)].isUsed(); ++at) {
            if (const Slot& slot = slots_[wrapped(at)]; slot.key == key && isUsable(slot.location)) {
                return slot.location;
            }
        }
        return std::nullopt;
    }

private:
    struct Slot {
        static constexpr std::uint32_t noChunk = UINT32_MAX;

        Digest key;
        RowLocation location{.chunk = noChunk};

        bool isUsed() const { return location.chunk != noChunk; }
    };

    std::size_t wrapped(std::size_t at) const { return at & (slots_.size() - 1); }

    void place(const Slot& slot) {
        std::size_t at = slot.key.low;
        while (slots_[wrapped(at)].isUsed()) {
            ++at;
        }
        slots_[wrapped(at)] = slot;
    }

    std::vector<Slot> slots_; ///< A power of two of them, of which a third or more are free.
    std::size_t size_ = 0;
};

} // namespace oodscope
