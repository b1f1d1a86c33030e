// The instructions are documented in Python's pickletools module.
#include "formats/checkpoint/pickle.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <map>

namespace oodscope {
namespace {

using Kind = PickleValue::Kind;

/// An instruction is a step, and what takes memory is several more. A tensor takes about 120.
constexpr std::size_t mostSteps = 5'000'000;
constexpr std::size_t stepsToKeep = 4;

// clang-format off
enum class Op : std::uint8_t {
    Mark = '(', Stop = '.', Pop = '0', PopMark = '1', Dup = '2', Proto = 0x80, Frame = 0x95,
    None = 'N', NewTrue = 0x88, NewFalse = 0x89, BinFloat = 'G',
    Int = 'I', BinInt = 'J', BinInt1 = 'K', BinInt2 = 'M', Long1 = 0x8a, Long4 = 0x8b,
    BinString = 'T', ShortBinString = 'U', BinUnicode = 'X', ShortBinUnicode = 0x8c, BinUnicode8 = 0x8d,
    BinBytes = 'B', ShortBinBytes = 'C', BinBytes8 = 0x8e, ByteArray8 = 0x96,
    EmptyTuple = ')', Tuple = 't', Tuple1 = 0x85, Tuple2 = 0x86, Tuple3 = 0x87,
    EmptyList = ']', Append = 'a', Appends = 'e', EmptyDict = '}', SetItem = 's', SetItems = 'u',
    EmptySet = 0x8f, AddItems = 0x90, FrozenSet = 0x91,
    BinGet = 'h', LongBinGet = 'j', BinPut = 'q', LongBinPut = 'r', Memoize = 0x94,
    Global = 'c', StackGlobal = 0x93, Ext1 = 0x82, Ext2 = 0x83, Ext4 = 0x84,
    Reduce = 'R', NewObj = 0x81, NewObjEx = 0x92, Obj = 'o', Build = 'b', BinPersId = 'Q',
};
// clang-format on

FileFault malformed() {
    return damaged("its pickled data is malformed");
}

class PickleMachine {
public:
    PickleMachine(std::string_view& bytes, std::size_t& steps) : rest_(bytes), spent_(steps) {}

    Pickle run() && {
        for (auto op = take<Op>(); op != Op::Stop; op = take<Op>()) {
            spend(1);
            if (!runScalar(op) && !runContainer(op) && !runObject(op) && !runBookkeeping(op)) {
                throw malformed();
            }
        }
        pickle_.root = pop();
        return std::move(pickle_);
    }

private:
    // clang-format off
    bool runScalar(Op op) {
        switch (op) {
        case Op::None: case Op::NewTrue: case Op::NewFalse: pushOpaque({}); break;
        case Op::BinFloat: pushOpaque(takeBytes(sizeof(double))); break;
        case Op::Int: pushOpaque(takeLine()); break;
        case Op::BinInt: pushInteger(take<std::int32_t>()); break;
        case Op::BinInt1: pushInteger(take<std::uint8_t>()); break;
        case Op::BinInt2: pushInteger(take<std::uint16_t>()); break;
        case Op::Long1: pushLong(takeCounted<std::uint8_t>()); break;
        case Op::Long4: pushLong(takeCounted<std::uint32_t>()); break;
        case Op::ShortBinString: case Op::ShortBinUnicode: pushText(takeCounted<std::uint8_t>()); break;
        case Op::BinString: case Op::BinUnicode: pushText(takeCounted<std::uint32_t>()); break;
        case Op::BinUnicode8: pushText(takeCounted<std::uint64_t>()); break;
        case Op::ShortBinBytes: pushOpaque(takeCounted<std::uint8_t>()); break;
        case Op::BinBytes: pushOpaque(takeCounted<std::uint32_t>()); break;
        case Op::BinBytes8: case Op::ByteArray8: pushOpaque(takeCounted<std::uint64_t>()); break;
        case Op::Ext1: pushOpaque(takeBytes(1)); break;
        case Op::Ext2: pushOpaque(takeBytes(2)); break;
        case Op::Ext4: pushOpaque(takeBytes(4)); break;
        default: return false;
        }
        return true;
    }

    bool runContainer(Op op) {
        switch (op) {
        case Op::EmptyTuple: case Op::EmptyList: pushSequence({}); break;
        case Op::Tuple: pushSequence(popToMark()); break;
        case Op::Tuple1: pushSequence(pop(1)); break;
        case Op::Tuple2: pushSequence(pop(2)); break;
        case Op::Tuple3: pushSequence(pop(3)); break;
        case Op::Append: append(pop(1)); break;
        case Op::Appends: case Op::AddItems: append(popToMark()); break;
        case Op::EmptyDict: push({.kind = Kind::Dictionary}); break;
        case Op::SetItem: setItems(pop(2)); break;
        case Op::SetItems: setItems(popToMark()); break;
        case Op::EmptySet: pushOpaque({}); break;
        case Op::FrozenSet: case Op::Obj: popToMark(); pushOpaque({}); break;
        default: return false;
        }
        return true;
    }

    bool runBookkeeping(Op op) {
        switch (op) {
        case Op::Proto: takeBytes(1); break;
        case Op::Frame: takeBytes(sizeof(std::uint64_t)); break;
        case Op::Mark: marks_.push_back(stack_.size()); break;
        case Op::Pop: pop(); break;
        case Op::PopMark: popToMark(); break;
        case Op::Dup: stack_.push_back(top()); break;
        case Op::BinPut: remember(take<std::uint8_t>()); break;
        case Op::LongBinPut: remember(take<std::uint32_t>()); break;
        case Op::Memoize: remember(static_cast<std::uint32_t>(memo_.size())); break;
        case Op::BinGet: recall(take<std::uint8_t>()); break;
        case Op::LongBinGet: recall(take<std::uint32_t>()); break;
        default: return false;
        }
        return true;
    }

    bool runObject(Op op) {
        switch (op) {
        case Op::Global: push({.kind = Kind::Global, .module = takeLine(), .text = takeLine()}); break;
        case Op::StackGlobal: pushGlobal(pop(2)); break;
        case Op::Reduce: case Op::NewObj: pushCall(pop(2)); break;
        case Op::NewObjEx: pushCall(pop(3)); break;
        case Op::Build: pop(); break; // An object's attributes are never the weights that we look for.
        case Op::BinPersId: push({.kind = Kind::Persistent, .arguments = pop()}); break;
        default: return false;
        }
        return true;
    }
    // clang-format on

    void spend(std::size_t steps) {
        spent_ += steps;
        if (spent_ > mostSteps) {
            throw beyondLimit(
                "it holds millions of Python objects. Save the model's state_dict() on its own");
        }
    }

    std::string_view takeBytes(std::uint64_t count) {
        if (count > rest_.size()) {
            throw PickleEndsEarly();
        }
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    template <typename Value>
    Value take() {
        std::array<char, sizeof(Value)> bytes{};
        std::ranges::copy(takeBytes(bytes.size()), bytes.begin());
        return std::bit_cast<Value>(bytes);
    }

    template <typename Count>
    std::string_view takeCounted() {
        return takeBytes(take<Count>());
    }

    std::string_view takeLine() {
        const std::string_view line = takeBytes(rest_.find('\n'));
        takeBytes(1);
        return line;
    }

    void push(PickleValue value) {
        spend(stepsToKeep);
        stack_.push_back(static_cast<PickleId>(pickle_.values.size()));
        pickle_.values.push_back(std::move(value));
    }
    void pushOpaque(std::string_view /*skipped*/) { stack_.push_back(PickleId::Opaque); }
    void pushInteger(std::int64_t value) { push({.kind = Kind::Integer, .integer = value}); }
    void pushText(std::string_view text) { push({.kind = Kind::Text, .text = text}); }
    void pushSequence(std::vector<PickleId> items) {
        push({.kind = Kind::Sequence, .items = std::move(items)});
    }

    void pushLong(std::string_view twosComplement) {
        if (twosComplement.size() > sizeof(std::int64_t)) {
            pushOpaque(twosComplement);
            return;
        }
        std::int64_t value = !twosComplement.empty() && (twosComplement.back() & 0x80) != 0 ? -1 : 0;
        std::memcpy(&value, twosComplement.data(), twosComplement.size());
        pushInteger(value);
    }

    void pushGlobal(const std::vector<PickleId>& names) {
        push({.kind = Kind::Global, .module = pickle_[names[0]].text, .text = pickle_[names[1]].text});
    }

    void pushCall(const std::vector<PickleId>& operands) {
        push({.kind = Kind::Call, .callee = operands[0], .arguments = operands[1]});
        // Python 2 gave an OrderedDict its items as an argument, a list of pairs.
        const PickleValue& pairs = pickle_.element(pickle_[operands[1]], 0);
        if (pickle_[operands[0]].isGlobal("collections", "OrderedDict") && pairs.kind == Kind::Sequence) {
            for (const PickleId pair : pairs.items) {
                spend(pickle_[pair].items.size() + 1);
                setItems(pickle_[pair].items);
            }
        }
    }

    void append(const std::vector<PickleId>& items) {
        PickleValue& target = pickle_[top()];
        if (target.kind == Kind::Sequence) {
            target.items.insert(target.items.end(), items.begin(), items.end());
        }
    }

    void setItems(const std::vector<PickleId>& keysAndValues) {
        if (keysAndValues.size() % 2 != 0) {
            throw malformed();
        }
        PickleValue& target = pickle_[top()];
        if (target.isMapping()) {
            target.items.insert(target.items.end(), keysAndValues.begin(), keysAndValues.end());
        }
    }

    void remember(std::uint32_t slot) {
        spend(stepsToKeep);
        memo_.insert_or_assign(slot, top());
    }

    void recall(std::uint32_t slot) {
        const auto found = memo_.find(slot);
        if (found == memo_.end()) {
            throw malformed();
        }
        stack_.push_back(found->second);
    }

    void requireOnStack(std::size_t count) const {
        if (count > stack_.size() - (marks_.empty() ? 0 : marks_.back())) {
            throw malformed();
        }
    }

    PickleId top() const {
        requireOnStack(1);
        return stack_.back();
    }

    PickleId pop() { return pop(1).front(); }

    std::vector<PickleId> pop(std::size_t count) {
        requireOnStack(count);
        std::vector<PickleId> popped(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
        stack_.resize(stack_.size() - count);
        return popped;
    }

    std::vector<PickleId> popToMark() {
        if (marks_.empty()) {
            throw malformed();
        }
        std::vector<PickleId> popped = pop(stack_.size() - marks_.back());
        marks_.pop_back();
        return popped;
    }

    std::string_view& rest_;
    std::size_t& spent_;
    Pickle pickle_;
    std::vector<PickleId> stack_;
    std::vector<std::size_t> marks_;
    std::map<std::uint32_t, PickleId> memo_; ///< Ordered, so that no choice of slots can make it slow.
};

} // namespace

Pickle takePickle(std::string_view& bytes, std::size_t& steps) {
    return PickleMachine(bytes, steps).run();
}

} // namespace oodscope
