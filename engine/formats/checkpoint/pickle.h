#pragma once

#include "formats/file_fault.h"

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

namespace oodscope {

enum class PickleId : std::uint32_t { Opaque };

/// What a pickle says about one value. A call is recorded, never made.
struct PickleValue {
    enum class Kind : std::uint8_t {
        Opaque, ///< None, a float, bytes, a set: nothing that leads to weights.
        Integer,
        Text,
        Sequence,   ///< A list or a tuple.
        Dictionary, ///< `items` alternate between key and value.
        Global,     ///< The name `text` in `module`.
        Call,       ///< Of `callee` with `arguments`. A mapping also has `items`, as a Dictionary does.
        Persistent, ///< Stands for something outside the pickle, which `arguments` describes.
    };

    Kind kind = Kind::Opaque;
    PickleId callee{};
    PickleId arguments{};
    std::int64_t integer = 0;
    std::string_view module;
    std::string_view text;
    std::vector<PickleId> items;

    bool isMapping() const { return kind == Kind::Dictionary || kind == Kind::Call; }
    bool isGlobal(std::string_view inModule, std::string_view name) const {
        return kind == Kind::Global && module == inModule && text == name;
    }
};

/// Values refer to each other by position, so that neither cycles nor deep nesting need any care to free.
struct Pickle {
    std::deque<PickleValue> values{PickleValue{}};
    PickleId root{};

    const PickleValue& operator[](PickleId id) const { return values[static_cast<std::size_t>(id)]; }
    PickleValue& operator[](PickleId id) { return values[static_cast<std::size_t>(id)]; }

    /// An element of a Sequence; Opaque when there is none.
    const PickleValue& element(const PickleValue& sequence, std::size_t index) const {
        const bool present = sequence.kind == PickleValue::Kind::Sequence && index < sequence.items.size();
        return (*this)[present ? sequence.items[index] : PickleId::Opaque];
    }
};

class PickleEndsEarly : public FileFault {
public:
    PickleEndsEarly() : FileFault(cutOff()) {}
};

/// Takes one pickle, of protocol 2 to 5, off the front of `bytes`. Its texts point into them.
/// `steps` counts the work done on all pickles of the file, which is limited. Throws FileFault.
Pickle takePickle(std::string_view& bytes, std::size_t& steps);

} // namespace oodscope
