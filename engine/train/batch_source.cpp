#include "train/batch_source.h"

#include <algorithm>
#include <numeric>

namespace oodscope {

BatchSource::BatchSource(const TrainingImages& images, std::size_t batchSize, std::uint64_t seed)
    : images_(images), batchSize_(std::min(batchSize, images.labels.size())), random_(seed),
      order_(images.labels.size()) {
    std::iota(order_.begin(), order_.end(), 0);
}

TrainingBatch BatchSource::next() {
    const std::size_t position = served_++ % batchesPerEpoch();
    if (position == 0) {
        std::ranges::shuffle(order_, random_);
    }
    const std::size_t bytes = images_.bytesPerImage();
    TrainingBatch batch{.pixels = std::vector<std::uint8_t>(batchSize_ * bytes)};
    for (std::size_t row = 0; row < batchSize_; ++row) {
        const std::size_t image = order_[position * batchSize_ + row];
        augment(image, std::span(batch.pixels).subspan(row * bytes, bytes));
        batch.labels.push_back(images_.labels[image]);
    }
    return batch;
}

void BatchSource::augment(std::size_t image, std::span<std::uint8_t> target) {
    const auto [width, height] = images_.size;
    const auto shift = [&](int side) { return std::uniform_int_distribution(-side / 8, side / 8)(random_); };
    const int right = shift(width);
    const int down = shift(height);
    const bool mirrored = std::bernoulli_distribution()(random_);
    const std::uint8_t* source = &images_.pixels[image * images_.bytesPerImage()];
    for (int y = std::max(0, down); y < std::min(height, height + down); ++y) {
        for (int x = std::max(0, right); x < std::min(width, width + right); ++x) {
            const int sourceX = mirrored ? width - 1 - (x - right) : x - right;
            std::copy_n(source + ((y - down) * width + sourceX) * Picture::channels, Picture::channels,
                        target.begin() + (y * width + x) * Picture::channels);
        }
    }
}

} // namespace oodscope
