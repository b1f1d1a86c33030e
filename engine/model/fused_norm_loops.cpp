#include "model/fused_norm_loops.h"

#include "core/wide_vectors.h"

#include <algorithm>
#include <functional>
#include <limits>

namespace oodscope::fused {
namespace {

using Strip = std::vector<float>;

/// Cuts the values into strips of whole pixels, so that loops are long however few the channels are.
class Strips {
public:
    explicit Strips(Extent extent)
        : channels_(extent.channels), length_(channels_ * std::max<std::int64_t>(1, 512 / channels_)),
          total_(extent.pixels * channels_), blocks_((total_ - 1) / (length_ * stripsInBlock) + 1) {}

    Strip repeated(const ByChannel& values) const {
        Strip strip(length_);
        for (auto next = strip.begin(); next != strip.end();) {
            next = std::ranges::copy(values, next).out;
        }
        return strip;
    }

    /// work(offset, length)
    void forEach(const auto& work) const {
#pragma omp parallel for
        for (std::int64_t block = 0; block < blocks_; ++block) {
            forBlock(block, work);
        }
    }

    /// work(offset, length, plain, weighted) adds to two strips. They hold one block's sums, and so stay
    /// precise.
    Sums sum(const auto& work) const {
        std::vector<double> partial(blocks_ * 2 * channels_);
#pragma omp parallel for
        for (std::int64_t block = 0; block < blocks_; ++block) {
            Strip both(2 * length_);
            forBlock(block, [&](std::int64_t offset, std::int64_t length) {
                work(offset, length, both.data(), &both[length_]);
            });
            for (std::int64_t pixel = 0; pixel < 2 * length_; pixel += channels_) {
                double* target = &partial[(2 * block + pixel / length_) * channels_];
                std::transform(target, target + channels_, &both[pixel], target, std::plus{});
            }
        }
        Sums sums{ByChannel(channels_), ByChannel(channels_)};
        for (std::int64_t row = 0; row < 2 * blocks_; ++row) {
            ByChannel& target = row % 2 == 0 ? sums.plain : sums.weighted;
            std::transform(target.begin(), target.end(), &partial[row * channels_], target.begin(),
                           std::plus{});
        }
        return sums;
    }

private:
    static constexpr std::int64_t stripsInBlock = 128;

    void forBlock(std::int64_t block, const auto& work) const {
        const std::int64_t end = std::min(total_, (block + 1) * stripsInBlock * length_);
        for (std::int64_t offset = block * stripsInBlock * length_; offset < end; offset += length_) {
            work(offset, std::min(length_, end - offset));
        }
    }

    std::int64_t channels_;
    std::int64_t length_;
    std::int64_t total_;
    std::int64_t blocks_;
};

OODSCOPE_WIDE_VECTORS void addMoments(std::int64_t length, const float* values, const float* centre,
                                      float* plain, float* weighted) {
#pragma omp simd
    for (std::int64_t at = 0; at < length; ++at) {
        const float distance = values[at] - centre[at];
        plain[at] += distance;
        weighted[at] += distance * distance;
    }
}

OODSCOPE_WIDE_VECTORS void addGradients(std::int64_t length, const float* values, const float* centre,
                                        const float* gradient, const float* output, float* passed,
                                        float* plain, float* weighted) {
#pragma omp simd
    for (std::int64_t at = 0; at < length; ++at) {
        const float whole = gradient[at];
        const float through = output[at] > 0 ? whole : 0;
        passed[at] = through;
        plain[at] += through;
        weighted[at] += through * (values[at] - centre[at]);
    }
}

struct StripLine {
    Strip centre;
    Strip scale;
    Strip shift;
    Strip gain;
};

/// line(values) + added · gain, but at least `floor`. A NaN stays one.
OODSCOPE_WIDE_VECTORS void applyLine(std::int64_t length, const float* values, const StripLine& line,
                                     const float* added, float floor, float* output) {
    const float* centre = line.centre.data();
    const float* scale = line.scale.data();
    const float* shift = line.shift.data();
    const float* gain = line.gain.data();
#pragma omp simd
    for (std::int64_t at = 0; at < length; ++at) {
        const float value = (values[at] - centre[at]) * scale[at] + shift[at] + added[at] * gain[at];
        output[at] = value < floor ? floor : value;
    }
}

void applyEverywhere(Extent extent, const float* values, const Line& line, const float* added,
                     const ByChannel& gain, float floor, float* output) {
    const Strips strips(extent);
    const StripLine repeated{strips.repeated(line.centre), strips.repeated(line.scale),
                             strips.repeated(line.shift), strips.repeated(gain)};
    const Strip zeros(repeated.gain.size());
    strips.forEach([&](std::int64_t offset, std::int64_t length) {
        applyLine(length, values + offset, repeated, added != nullptr ? added + offset : zeros.data(), floor,
                  output + offset);
    });
}

constexpr float noFloor = -std::numeric_limits<float>::infinity();

} // namespace

Sums sumMoments(Extent extent, const float* values, const ByChannel& centre) {
    const Strips strips(extent);
    const Strip centres = strips.repeated(centre);
    return strips.sum([&](std::int64_t offset, std::int64_t length, float* plain, float* weighted) {
        addMoments(length, values + offset, centres.data(), plain, weighted);
    });
}

void normalise(Extent extent, const float* values, const Line& line, const float* added, bool relu,
               float* output) {
    applyEverywhere(extent, values, line, added, ByChannel(extent.channels, 1), relu ? 0 : noFloor, output);
}

Sums sumGradients(Extent extent, const float* values, const ByChannel& centre, const float* gradient,
                  const float* output, float* passed) {
    const Strips strips(extent);
    const Strip centres = strips.repeated(centre);
    const Strip ones(centres.size(), 1);
    return strips.sum([&](std::int64_t offset, std::int64_t length, float* plain, float* weighted) {
        addGradients(length, values + offset, centres.data(), gradient + offset,
                     output != nullptr ? output + offset : ones.data(), passed + offset, plain, weighted);
    });
}

void combine(Extent extent, const float* values, const Line& line, const float* passed, const ByChannel& gain,
             float* result) {
    applyEverywhere(extent, values, line, passed, gain, noFloor, result);
}

} // namespace oodscope::fused
