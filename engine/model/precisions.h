#pragma once

#include "core/precision.h"
#include "model/executor.h"

#include <string>
#include <vector>

namespace oodscope {

/// The ways in which one model can be run on its device, with one preprocessing.
class Precisions {
public:
    virtual ~Precisions() = default;

    /// A sentence on why it cannot run in that format; empty when it can.
    virtual std::string obstacleTo(NumberFormat format) const = 0;
    /// For int8. Its rows tell how large the network's values are for each image.
    virtual std::unique_ptr<Executor> observer() const = 0;
    virtual std::vector<float> rangesFrom(std::span<const std::vector<float>> observed) const = 0;
    /// Only int8 reads the ranges. Throws InputError when they are not of this network.
    virtual std::unique_ptr<Executor> executorIn(NumberFormat format,
                                                 std::span<const float> ranges) const = 0;
};

} // namespace oodscope
