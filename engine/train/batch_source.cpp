#include "train/batch_source.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace oodscope {

std::size_t batchSizeOf(const Recipe& recipe, PixelSize size) {
    constexpr std::size_t largestSmallImage = std::size_t{64} * 64;
    return recipe.batchSize > 0               ? static_cast<std::size_t>(recipe.batchSize)
           : size.area() <= largestSmallImage ? 128
                                              : 32;
}

std::int64_t batchesFor(std::size_t images, std::size_t batchSize) {
    return static_cast<std::int64_t>(std::min((images + batchSize - 1) / batchSize, images / 2));
}

BatchSource::BatchSource(const TrainingImages& images, const Recipe& recipe)
    : images_(images), recipe_(recipe),
      batches_(batchesFor(images.labels.size(), batchSizeOf(recipe, images.size))),
      order_(images.labels.size()) {}

std::mt19937_64 BatchSource::randomFor(std::int64_t epoch, std::int64_t step) const {
    std::seed_seq words{recipe_.seed, recipe_.seed >> 32, static_cast<std::uint64_t>(epoch),
                        static_cast<std::uint64_t>(step)};
    return std::mt19937_64(words);
}

TrainingBatch BatchSource::at(std::int64_t epoch, std::int64_t step) {
    if (std::exchange(epochOfOrder_, epoch) != epoch) {
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::shuffle(order_, randomFor(epoch, -1));
    }
    // The larger batches come first, so that there are only two runs of one shape.
    const auto startOf = [&](std::int64_t batch) {
        return batch * (std::ssize(order_) / batches_) + std::min(batch, std::ssize(order_) % batches_);
    };
    const auto chosen = std::span(order_).subspan(startOf(step), startOf(step + 1) - startOf(step));
    const std::size_t bytes = images_.bytesPerImage();
    std::mt19937_64 random = randomFor(epoch, step);
    TrainingBatch batch;
    batch.images = {images_.size, std::vector<std::uint8_t>(chosen.size() * bytes),
                    std::vector<std::int64_t>(chosen.size())};
    for (std::size_t row = 0; row < chosen.size(); ++row) {
        augment(chosen[row], std::span(batch.images.pixels).subspan(row * bytes, bytes), random);
        batch.images.labels[row] = images_.labels[chosen[row]];
    }
    if (recipe_.head == HeadKind::Proser) {
        choosePartners(batch, random);
    }
    return batch;
}

void BatchSource::augment(std::size_t image, std::span<std::uint8_t> target, std::mt19937_64& random) const {
    const auto [width, height] = images_.size;
    const auto shift = [&](int side) {
        const auto most = static_cast<int>(side * recipe_.shift);
        return std::uniform_int_distribution(-most, most)(random);
    };
    const int right = shift(width);
    const int down = shift(height);
    const bool mirrored = std::bernoulli_distribution()(random) && recipe_.mirrors;
    const std::uint8_t* source = images_.pixelsOf(image).data();
    for (int y = std::max(0, down); y < std::min(height, height + down); ++y) {
        for (int x = std::max(0, right); x < std::min(width, width + right); ++x) {
            const int sourceX = mirrored ? width - 1 - (x - right) : x - right;
            std::copy_n(source + ((y - down) * width + sourceX) * Picture::channels, Picture::channels,
                        target.begin() + (y * width + x) * Picture::channels);
        }
    }
}

void BatchSource::choosePartners(TrainingBatch& batch, std::mt19937_64& random) const {
    const std::vector<std::int64_t>& labels = batch.images.labels;
    const std::int64_t count = std::ssize(labels);
    if (std::ranges::count(labels, labels.front()) == count) {
        return;
    }
    std::gamma_distribution<double> gamma(recipe_.mixAlpha);
    for (std::int64_t row = count - count / 2; row < count; ++row) {
        std::int64_t partner = row;
        while (labels[partner] == labels[row]) {
            partner = std::uniform_int_distribution<std::int64_t>(0, count - 1)(random);
        }
        const double own = gamma(random);
        batch.partners.push_back(partner);
        batch.shares.push_back(static_cast<float>(own / (own + gamma(random))));
    }
}

} // namespace oodscope
