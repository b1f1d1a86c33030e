#include "formats/tensor_view.h"

#include <algorithm>

namespace oodscope {
namespace {

FileFault impossibleSize() {
    return damaged("it states a negative or impossibly large size");
}

/// How many elements lie from the first to the last, both included.
std::int64_t extentOf(const StoredTensor& tensor) {
    std::int64_t last = 0;
    for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        const std::int64_t steps = std::max<std::int64_t>(tensor.shape[axis], 1) - 1;
        last = checkedSum(last, checkedProduct(steps, tensor.strides[axis]));
    }
    return checkedSum(last, 1);
}

} // namespace

std::int64_t checkedSum(std::int64_t left, std::int64_t right) {
    std::int64_t sum = 0;
    if (left < 0 || right < 0 || __builtin_add_overflow(left, right, &sum)) {
        throw impossibleSize();
    }
    return sum;
}

std::int64_t checkedProduct(std::int64_t left, std::int64_t right) {
    std::int64_t product = 0;
    if (left < 0 || right < 0 || __builtin_mul_overflow(left, right, &product)) {
        throw impossibleSize();
    }
    return product;
}

std::vector<std::int64_t> contiguousStrides(std::span<const std::int64_t> shape) {
    std::vector<std::int64_t> strides(shape.size());
    std::int64_t stride = 1;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        strides[axis] = stride;
        stride = checkedProduct(stride, std::max<std::int64_t>(shape[axis], 1));
    }
    return strides;
}

std::int64_t contiguousSize(const StoredTensor& tensor) {
    auto size = static_cast<std::int64_t>(sizeOf(tensor.type));
    for (const std::int64_t length : tensor.shape) {
        size = checkedProduct(size, length);
    }
    return size;
}

void attachStorage(std::string_view name, StoredTensor& tensor,
                   std::shared_ptr<const std::vector<std::byte>> storage, std::int64_t offset) {
    if (tensor.shape.size() != tensor.strides.size()) {
        throw damaged("the shape and the strides of " + inQuotes(name) + " do not match");
    }
    if (contiguousSize(tensor) == 0) {
        tensor.strides = contiguousStrides(tensor.shape);
        return;
    }
    const auto elementSize = static_cast<std::int64_t>(sizeOf(tensor.type));
    const std::int64_t start = checkedProduct(offset, elementSize);
    const std::int64_t length = checkedProduct(extentOf(tensor), elementSize);
    if (checkedSum(start, length) > std::ssize(*storage)) {
        throw damaged("the tensor " + inQuotes(name) + " reaches beyond its data");
    }
    tensor.bytes = std::span(*storage).subspan(start, length);
    tensor.owner = std::move(storage);
}

void checkTensorLimits(std::string_view name, std::size_t dimensions, std::size_t tensorsBefore) {
    if (tensorsBefore >= mostTensors) {
        throw beyondLimit("it has more than " + std::to_string(mostTensors) + " tensors");
    }
    if (name.size() > longestTensorName) {
        throw beyondLimit("a tensor's name is longer than " + std::to_string(longestTensorName) + " bytes");
    }
    if (dimensions > mostDimensions) {
        throw beyondLimit(inQuotes(name) + " has more than " + std::to_string(mostDimensions) +
                          " dimensions");
    }
}

FileFault unsupportedTensor(std::string_view name, std::string_view kind) {
    return FileFault("holds the tensor " + inQuotes(name) + " in a form that oodscope cannot use (" +
                     inQuotes(kind) + "). Save the model with dense float32, float16 or bfloat16 weights.");
}

} // namespace oodscope
