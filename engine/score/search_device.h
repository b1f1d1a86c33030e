#pragma once

#include <ATen/core/Tensor.h>

namespace oodscope {

/// While this lives, its thread looks for neighbours on that device, and keeps the latest bank there. Of all
/// the work on outputs, only this search can cost as much as the network.
class SearchDevice {
public:
    explicit SearchDevice(c10::Device device);
    ~SearchDevice();
    SearchDevice(const SearchDevice&) = delete;
    SearchDevice& operator=(const SearchDevice&) = delete;

    /// For each query, which row of the bank is its k-th nearest. All are fp32, and on the CPU.
    static at::Tensor kthNearest(const at::Tensor& bank, const at::Tensor& queries, std::int64_t k);

private:
    at::Tensor search(const at::Tensor& bank, const at::Tensor& queries, std::int64_t k);

    c10::Device device_;
    SearchDevice* outer_;
    at::Tensor bank_;
    at::Tensor placedBank_;
    at::Tensor squaredLengths_;
};

} // namespace oodscope
