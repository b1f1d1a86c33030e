#include "score/search_device.h"

#include <utility>

namespace oodscope {
namespace {

thread_local SearchDevice* current = nullptr;

} // namespace

SearchDevice::SearchDevice(c10::Device device) : device_(device), outer_(std::exchange(current, this)) {}

SearchDevice::~SearchDevice() {
    current = outer_;
}

at::Tensor SearchDevice::kthNearest(const at::Tensor& bank, const at::Tensor& queries, std::int64_t k) {
    if (current == nullptr) {
        return SearchDevice(c10::kCPU).search(bank, queries, k);
    }
    try {
        return current->search(bank, queries, k);
    } catch (const c10::OutOfMemoryError&) {
        current->device_ = c10::kCPU;
        current->bank_.reset();
        return current->search(bank, queries, k);
    }
}

at::Tensor SearchDevice::search(const at::Tensor& bank, const at::Tensor& queries, std::int64_t k) {
    if (!bank_.is_same(bank)) {
        placedBank_ = bank.to(device_);
        squaredLengths_ = placedBank_.norm(2, 1).square();
        bank_ = bank;
    }
    const at::Tensor farness = squaredLengths_.addmm(queries.to(device_), placedBank_.t(), 1, -2);
    return std::get<1>(farness.topk(k, 1, /*largest=*/false)).select(1, -1).cpu();
}

} // namespace oodscope
