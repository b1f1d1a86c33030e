#pragma once

#include "core/picture.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <stop_token>

namespace oodscope {

/// One thread's way through a model, with buffers of its own.
class Lane {
public:
    virtual ~Lane() = default;

    /// A detector's batch is one image of any size, and its boxes refer to the picture that it came from.
    /// Call it before pixels().
    virtual void expect(PixelSize /*input*/, PixelSize /*picture*/) {}
    /// Lets a run that takes long throw Cancelled.
    virtual void stopOn(const std::stop_token& /*stop*/) {}

    /// Where a batch's RGB pixels go, image after image.
    virtual std::span<std::uint8_t> pixels() = 0;
    /// Runs the whole batch, filled or not, so that a result never depends on how many images came with it.
    /// Gives a row for each image, valid until the next run.
    virtual std::span<const float> run() = 0;
};

/// A model made ready for one device and one preprocessing.
/// Each scoring thread decodes into a lane of its own, so that on a CPU no core ever waits for another, and
/// on a GPU one batch is decoded and copied while the one before is computed.
class Executor {
public:
    virtual ~Executor() = default;

    virtual std::size_t batchSize() const = 0;
    /// Call it on the thread that will use the lane. The lane must not outlive the executor.
    virtual std::unique_ptr<Lane> openLane() = 0;
    /// The same with a batch of one, where the model allows that, for someone who is waiting. Its results may
    /// differ from a batch's in their last digits.
    virtual std::unique_ptr<Lane> openSingleLane() = 0;
};

/// The GPU cannot hold even one image's activations.
class DeviceOutOfMemory : public std::runtime_error {
public:
    DeviceOutOfMemory() : std::runtime_error("the GPU ran out of memory") {}
};

} // namespace oodscope
