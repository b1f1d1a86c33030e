#include "metrics/image_bootstrap.h"

#include "core/error.h"
#include "core/few_images.h"

#include <algorithm>
#include <random>
#include <vector>

namespace oodscope {

std::optional<Estimate> bootstrapImages(std::size_t images, std::size_t imagesThatCount,
                                        const ResampledFigure& figure, const std::stop_token& stop) {
    std::vector<std::uint32_t> repeats(images, 1);
    const std::optional<double> whole = figure(repeats);
    if (!whole) {
        return std::nullopt;
    }
    if (imagesThatCount < fewestImagesForAnInterval) {
        return withoutInterval(*whole);
    }
    constexpr int resamples = 400;
    std::mt19937_64 random(images);
    std::vector<double> values{*whole};
    for (int resample = 1; resample < resamples; ++resample) {
        throwIfStopped(stop);
        std::ranges::fill(repeats, 0);
        for (std::size_t draw = 0; draw < images; ++draw) {
            ++repeats[random() % images];
        }
        if (const std::optional<double> value = figure(repeats)) {
            values.push_back(*value);
        }
    }
    std::ranges::sort(values);
    const std::size_t tail = values.size() / 40;
    // Resampling adds to a D-ECE that is near its noise floor, and the interval must still hold it.
    return Estimate{*whole, std::min(*whole, values[tail]),
                    std::max(*whole, values[values.size() - 1 - tail])};
}

} // namespace oodscope
