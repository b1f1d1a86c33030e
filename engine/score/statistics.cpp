#include "score/statistics.h"

#include "core/error.h"

#include <ATen/ops/from_blob.h>
#include <ATen/ops/scalar_tensor.h>

namespace oodscope {

Statistics::Statistics(const FittedState& state) {
    for (const auto& [name, array] : state) {
        // The arrays are only ever read; ATen has no constant tensors.
        arrays_[name] = at::from_blob(
            const_cast<std::byte*>(array.bytes.data()), array.shape, [owner = array.owner](void*) {},
            array.type == FittedArray::Type::Float32 ? at::kFloat : at::kDouble);
    }
}

FittedState Statistics::state() const {
    FittedState state;
    for (const auto& [name, array] : arrays_) {
        FittedArray& shared = state[name];
        shared.type =
            array.scalar_type() == at::kFloat ? FittedArray::Type::Float32 : FittedArray::Type::Float64;
        shared.shape = array.sizes().vec();
        shared.bytes = {static_cast<const std::byte*>(array.const_data_ptr()), array.nbytes()};
        shared.owner = std::make_shared<const at::Tensor>(array);
    }
    return state;
}

const at::Tensor& Statistics::operator[](const std::string& name) const {
    const auto found = arrays_.find(name);
    if (found == arrays_.end()) {
        throw InputError("The array " + name + " is missing.");
    }
    return found->second;
}

double Statistics::number(const std::string& name) const {
    return (*this)[name].item<double>();
}

void Statistics::set(const std::string& name, double number) {
    set(name, at::scalar_tensor(number, at::kDouble));
}

void Statistics::include(const Statistics& other) {
    arrays_.insert(other.arrays_.begin(), other.arrays_.end());
    addNote(other.note_);
}

void Statistics::addNote(const std::string& sentence) {
    note_ += (note_.empty() || sentence.empty() ? "" : " ") + sentence;
}

} // namespace oodscope
