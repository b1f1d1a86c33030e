// The argument orders are those of the _rebuild_* functions in torch/_utils.py and torch/_tensor.py.
#include "formats/checkpoint/pickled_tensor.h"

#include "formats/tensor_view.h"

#include <algorithm>
#include <array>

namespace oodscope {
namespace {

using Kind = PickleValue::Kind;

constexpr std::array<std::pair<std::string_view, ElementType>, 10> usableStorages{{
    {"DoubleStorage", ElementType::Float64},
    {"FloatStorage", ElementType::Float32},
    {"HalfStorage", ElementType::Float16},
    {"BFloat16Storage", ElementType::BFloat16},
    {"LongStorage", ElementType::Int64},
    {"IntStorage", ElementType::Int32},
    {"ShortStorage", ElementType::Int16},
    {"CharStorage", ElementType::Int8},
    {"ByteStorage", ElementType::UInt8},
    {"BoolStorage", ElementType::Bool},
}};

/// The pre-zip format gives lengths in elements, so even a storage that we skip needs its element size.
std::int64_t unusableElementSize(std::string_view typeName) {
    constexpr std::array<std::pair<std::string_view, std::int64_t>, 3> widerThanAByte{
        {{"ComplexDoubleStorage", 16}, {"ComplexFloatStorage", 8}, {"QInt32Storage", 4}}};
    const auto* found =
        std::ranges::find(widerThanAByte, typeName, [](const auto& known) { return known.first; });
    return found == widerThanAByte.end() ? 1 : found->second;
}

struct Call {
    const PickleValue* function;
    const PickleValue* arguments;
};

Call callIn(const Pickle& pickle, const PickleValue& value) {
    return {&pickle[value.callee], &pickle[value.arguments]};
}

bool makesParameter(const PickleValue& function) {
    return function.isGlobal("torch._utils", "_rebuild_parameter") ||
           function.isGlobal("torch._utils", "_rebuild_parameter_with_state") ||
           function.isGlobal("torch.nn.parameter", "Parameter");
}

/// Looks through Parameters and tensor subclasses to the call that makes the plain tensor.
Call innermostCall(const Pickle& pickle, const PickleValue& value) {
    constexpr int mostWrappers = 4;
    Call call = callIn(pickle, value);
    for (int wrappers = 0; wrappers < mostWrappers; ++wrappers) {
        if (makesParameter(*call.function)) {
            call = callIn(pickle, pickle.element(*call.arguments, 0));
        } else if (call.function->module == "torch._tensor" &&
                   call.function->text.starts_with("_rebuild_from_type")) {
            call = {&pickle.element(*call.arguments, 0), &pickle.element(*call.arguments, 2)};
        }
    }
    return call;
}

FileFault malformedTensor() {
    return damaged("the description of a tensor is malformed");
}

std::int64_t sizeIn(const PickleValue& value) {
    if (value.kind != Kind::Integer || value.integer < 0) {
        throw malformedTensor();
    }
    return value.integer;
}

std::vector<std::int64_t> sizesIn(const Pickle& pickle, const PickleValue& sequence) {
    if (sequence.kind != Kind::Sequence) {
        throw malformedTensor();
    }
    std::vector<std::int64_t> sizes;
    sizes.reserve(sequence.items.size());
    for (const PickleId item : sequence.items) {
        sizes.push_back(sizeIn(pickle[item]));
    }
    return sizes;
}

} // namespace

std::optional<PickledStorage> storageIn(const Pickle& pickle, const PickleValue& value) {
    // ("storage", type, key, device, element count[, (view's key, offset, element count)])
    const PickleValue& fields = pickle[value.arguments];
    if (value.kind != Kind::Persistent || pickle.element(fields, 0).text != "storage") {
        return std::nullopt;
    }
    PickledStorage storage{.key = pickle.element(fields, 2).text,
                           .typeName = pickle.element(fields, 1).text,
                           .viewOffset = pickle.element(pickle.element(fields, 5), 1).integer};
    if (storage.key.size() > longestTensorName) {
        throw malformedTensor();
    }
    const auto* usable =
        std::ranges::find(usableStorages, storage.typeName, [](const auto& known) { return known.first; });
    if (usable == usableStorages.end()) {
        storage.elementSize = unusableElementSize(storage.typeName);
    } else {
        storage.type = usable->second;
        storage.elementSize = static_cast<std::int64_t>(sizeOf(usable->second));
    }
    return storage;
}

bool isTensor(const Pickle& pickle, const PickleValue& value) {
    const PickleValue& function = pickle[value.callee];
    return makesParameter(function) ||
           (function.module.starts_with("torch.") && function.text.starts_with("_rebuild_"));
}

PickledTensor tensorIn(const Pickle& pickle, const PickleValue& value, std::string_view name) {
    const Call call = innermostCall(pickle, value);
    const auto argument = [&](std::size_t index) -> const PickleValue& {
        return pickle.element(*call.arguments, index);
    };
    if (call.function->isGlobal("torch._utils", "_rebuild_tensor_v3")) {
        throw unsupportedTensor(name, argument(6).text);
    }
    if (!call.function->isGlobal("torch._utils", "_rebuild_tensor_v2") &&
        !call.function->isGlobal("torch._utils", "_rebuild_tensor")) {
        throw unsupportedTensor(name, call.function->text);
    }
    const auto storage = storageIn(pickle, argument(0));
    if (!storage) {
        throw malformedTensor();
    }
    if (!storage->type) {
        throw unsupportedTensor(name, storage->typeName);
    }
    if (!argument(6).items.empty()) {
        throw unsupportedTensor(name, "a lazily negated view");
    }
    // Not one nested initialiser: GCC 14 destroys the inner aggregate twice when a later field throws.
    const std::int64_t offset = checkedSum(storage->viewOffset, sizeIn(argument(1)));
    StoredTensor layout{.type = *storage->type};
    layout.shape = sizesIn(pickle, argument(2));
    layout.strides = sizesIn(pickle, argument(3));
    return {std::move(layout), storage->key, offset};
}

} // namespace oodscope
