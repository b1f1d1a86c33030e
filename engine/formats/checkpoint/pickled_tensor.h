#pragma once

#include "formats/checkpoint/pickle.h"
#include "formats/tensor_file.h"

#include <optional>

namespace oodscope {

/// A block of elements that torch.save keeps outside the pickle.
struct PickledStorage {
    std::string_view key;
    std::string_view typeName;
    std::optional<ElementType> type; ///< None for complex and quantised elements.
    std::int64_t elementSize = 0;
    std::int64_t viewOffset = 0; ///< Before PyTorch 0.4, a storage could be a part of another.
};

struct PickledTensor {
    StoredTensor layout; ///< With no bytes yet.
    std::string_view storageKey;
    std::int64_t offset = 0; ///< In elements.
};

/// None when `value` does not stand for a storage.
std::optional<PickledStorage> storageIn(const Pickle& pickle, const PickleValue& value);

/// Whether `value` is a tensor or a Parameter of any kind, usable or not.
bool isTensor(const Pickle& pickle, const PickleValue& value);

/// Throws FileFault unless it is a dense tensor of real numbers.
PickledTensor tensorIn(const Pickle& pickle, const PickleValue& value, std::string_view name);

} // namespace oodscope
