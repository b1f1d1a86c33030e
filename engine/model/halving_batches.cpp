#include "model/halving_batches.h"

#include "model/executor.h"
#include "model/torch_error.h"

#include <ATen/ops/cat.h>

namespace oodscope {

at::Tensor HalvingBatches::operator()(const at::Tensor& pixels) {
    while (true) {
        std::int64_t piece = piece_;
        try {
            std::vector<at::Tensor> rows;
            for (const at::Tensor& part : pixels.split(piece)) {
                rows.push_back(compute_(part));
            }
            return rows.size() == 1 ? rows.front() : at::cat(rows);
        } catch (const std::exception& error) {
            if (!isOutOfMemory(error)) {
                throw;
            }
            if (piece / 2 < smallestPiece_) {
                throw DeviceOutOfMemory();
            }
            piece_.compare_exchange_strong(piece, piece / 2);
        }
    }
}

} // namespace oodscope
