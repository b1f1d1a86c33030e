#pragma once

#include "core/picture.h"
#include "model/int8_ranges.h"
#include "model/onednn/packed_kernels.h"
#include "model/onednn/step.h"

namespace oodscope {

/// A network compiled to oneDNN primitives for one batch shape. Immutable, so all lanes share it.
struct OneDnnPlan {

    /// A channels-last value, and which of a lane's buffers holds it.
    struct Placement {
        dnnl::memory::dims dims; ///< Images, channels, height, width.
        std::size_t buffer = 0;
    };

    struct PlacedStep {
        Step step;
        std::vector<std::size_t> sourceBuffers;
        std::size_t targetBuffer = 0;
    };

    /// Primitives fix their thread count when they are made, and these are made for one.
    /// The dense layers that read a value with a coding run in int8.
    OneDnnPlan(const NativeModel& folded, std::size_t batch, PixelSize size, const ByteCodings& codings = {},
               PackedKernels* shared = nullptr);

    dnnl::engine engine = cpuEngine();
    std::vector<PlacedStep> steps;
    std::vector<std::size_t> bufferBytes;
    std::size_t scratchBytes = 0;
    std::vector<Placement> slots; ///< The first is the input, the last the head's.
};

} // namespace oodscope
