#pragma once

#include "model/weights.h"

#include <span>

// Which of a network's values become bytes, and on what scale. Only the inputs of dense convolutions and
// linear layers do. The first layer, the sums along the shortcuts and the head stay in fp32, where bytes cost
// most.
namespace oodscope {

struct ByteCoding {
    /// For each channel: how far its levels reach, beside the others'. Each image then gets the one factor
    /// that just fits it in, so that nothing is clipped, however unlike the sample it is.
    at::Tensor reach;
    at::Tensor mean;
    bool isSigned = false;
};

using ByteCodings = std::map<Slot, ByteCoding>;

/// Whether it runs in int8, where its input has a coding.
inline bool isDense(const Convolution& layer) {
    return layer.groups == 1;
}

/// For each image, the largest magnitude in each channel of each such value, and then each one's mean.
at::Tensor observeRanges(const NativeModel& folded, const at::Tensor& input);
/// The same for all the images together.
std::vector<float> joinRanges(std::span<const std::vector<float>> observed);

/// Throws InputError when the ranges are not of this network.
ByteCodings codingsFrom(const NativeModel& folded, std::span<const float> ranges);

} // namespace oodscope
