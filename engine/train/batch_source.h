#pragma once

#include "core/picture.h"

#include <cstdint>
#include <random>
#include <span>
#include <vector>

namespace oodscope {

/// Labelled RGB images of one size, held in memory.
struct TrainingImages {
    PixelSize size;
    std::vector<std::uint8_t> pixels;
    std::vector<std::int64_t> labels;

    std::size_t bytesPerImage() const { return size.area() * Picture::channels; }
};

struct TrainingBatch {
    std::vector<std::uint8_t> pixels;
    std::vector<std::int64_t> labels;
};

/// Shuffled batches, each image shifted by up to an eighth of its side (4 pixels of 32) and mirrored half the
/// time.
class BatchSource {
public:
    BatchSource(const TrainingImages& images, std::size_t batchSize, std::uint64_t seed);

    /// An epoch leaves out the few images that would not fill a batch; BatchNorm needs whole ones.
    std::size_t batchesPerEpoch() const { return order_.size() / batchSize_; }
    PixelSize size() const { return images_.size; }
    TrainingBatch next();

private:
    void augment(std::size_t image, std::span<std::uint8_t> target);

    const TrainingImages& images_;
    std::size_t batchSize_;
    std::mt19937_64 random_;
    std::vector<std::size_t> order_;
    std::size_t served_ = 0;
};

} // namespace oodscope
