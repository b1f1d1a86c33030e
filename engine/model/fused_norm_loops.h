#pragma once

#include <cstdint>
#include <vector>

// The passes of a BatchNorm in training, over channels-last values. No result depends on the thread count.
namespace oodscope::fused {

struct Extent {
    std::int64_t pixels = 0;
    std::int64_t channels = 0;
};

using ByChannel = std::vector<double>;

/// Of a weight w, and of w · (value − centre).
struct Sums {
    ByChannel plain;
    ByChannel weighted;
};

/// (value − centre) · scale + shift
struct Line {
    ByChannel centre;
    ByChannel scale;
    ByChannel shift;
};

/// With value − centre as the weight.
Sums sumMoments(Extent extent, const float* values, const ByChannel& centre);

/// line(values) + added, through a ReLU if `relu`. `added` may be null.
void normalise(Extent extent, const float* values, const Line& line, const float* added, bool relu,
               float* output);

/// Writes to `passed` the gradient that gets through the ReLU that gave `output`, and sums with it as the
/// weight. With no `output`, all of it gets through.
Sums sumGradients(Extent extent, const float* values, const ByChannel& centre, const float* gradient,
                  const float* output, float* passed);

/// line(values) + passed · gain. `result` may be `passed`.
void combine(Extent extent, const float* values, const Line& line, const float* passed, const ByChannel& gain,
             float* result);

} // namespace oodscope::fused
