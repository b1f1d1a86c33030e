#pragma once

#include "core/picture.h"
#include "core/recipe.h"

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
    std::span<const std::uint8_t> pixelsOf(std::size_t image) const {
        return std::span(pixels).subspan(image * bytesPerImage(), bytesPerImage());
    }
};

struct TrainingBatch {
    TrainingImages images;
    /// For PROSER, which mixes each image of the second half with one of another class: that one's row, and
    /// the image's own share of the mixture. Empty when the batch has only one class.
    std::vector<std::int64_t> partners;
    std::vector<float> shares;
};

std::size_t batchSizeOf(const Recipe& recipe, PixelSize size);
/// An epoch serves every image once, in batches of nearly one size and never of one image.
std::int64_t batchesFor(std::size_t images, std::size_t batchSize);

/// Shuffled and augmented batches. Each depends on the seed and its own place alone, so that training can be
/// taken up anywhere.
class BatchSource {
public:
    /// There are at least two images.
    BatchSource(const TrainingImages& images, const Recipe& recipe);

    std::int64_t batchesPerEpoch() const { return batches_; }
    TrainingBatch at(std::int64_t epoch, std::int64_t step);

private:
    std::mt19937_64 randomFor(std::int64_t epoch, std::int64_t step) const;
    void augment(std::size_t image, std::span<std::uint8_t> target, std::mt19937_64& random) const;
    void choosePartners(TrainingBatch& batch, std::mt19937_64& random) const;

    const TrainingImages& images_;
    Recipe recipe_;
    std::int64_t batches_;
    std::vector<std::size_t> order_;
    std::int64_t epochOfOrder_ = -1;
};

} // namespace oodscope
