#include "model/files/stored_weights.h"

#include "formats/safetensors.h"

#include <ATen/ops/empty.h>
#include <c10/util/strides.h>

#include <cstring>

namespace oodscope {
namespace {

at::ScalarType scalarTypeOf(ElementType type) {
    constexpr std::array types{at::kDouble, at::kFloat, at::kHalf, at::kBFloat16, at::kLong,
                               at::kInt,    at::kShort, at::kChar, at::kByte,     at::kBool};
    return types.at(static_cast<std::size_t>(type));
}

at::Tensor tensorFrom(const StoredTensor& stored) {
    if (std::ranges::count(stored.shape, 0) > 0) {
        return at::empty(stored.shape);
    }
    std::int64_t extent = 1;
    for (std::size_t axis = 0; axis < stored.shape.size(); ++axis) {
        extent += (stored.shape[axis] - 1) * stored.strides[axis];
    }
    // Copied first, because the file's bytes need not be aligned.
    const at::Tensor storage = at::empty({extent}, scalarTypeOf(stored.type));
    std::memcpy(storage.data_ptr(), stored.bytes.data(), storage.nbytes());
    return storage.as_strided(stored.shape, stored.strides).to(at::kFloat).contiguous();
}

} // namespace

Weights weightsFrom(const TensorFile& file) {
    Weights weights;
    for (const auto& [name, stored] : file.tensors) {
        weights[name] = tensorFrom(stored);
    }
    return weights;
}

void saveModel(const std::filesystem::path& file, const Weights& weights, const ModelConfig& config) {
    saveWeights(file, weights, metadataOf(config));
}

void saveWeights(const std::filesystem::path& file, const Weights& weights,
                 std::map<std::string, std::string> metadata) {
    TensorFile contents{.metadata = std::move(metadata)};
    for (const auto& [name, tensor] : weights) {
        const auto plain = std::make_shared<const at::Tensor>(tensor.detach().cpu().contiguous());
        contents.tensors[name] = {
            .type = ElementType::Float32,
            .shape = plain->sizes().vec(),
            .strides = at::IntArrayRef(c10::contiguous_strides(plain->sizes())).vec(),
            .bytes = {static_cast<const std::byte*>(plain->const_data_ptr()), plain->nbytes()},
            .owner = plain};
    }
    writeSafetensors(file, contents);
}

} // namespace oodscope
