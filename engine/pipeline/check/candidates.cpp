#include "pipeline/check/candidates.h"

#include <algorithm>
#include <format>

namespace oodscope {
namespace {

class CandidateList {
public:
    CandidateList(const Preprocessing& guess, const PreprocessingChoices& stated)
        : guess_(guess), stated_(stated) {}

    void add(const PreprocessingChoices& choices, std::string change) {
        const Preprocessing changed = choices.appliedTo(guess_);
        const auto isSame = [&](const Candidate& known) { return known.preprocessing == changed; };
        if (changed != guess_ && stated_.appliedTo(changed) == changed &&
            std::ranges::none_of(list_, isSame)) {
            list_.push_back({changed, std::move(change)});
        }
    }

    std::vector<Candidate> take() { return std::move(list_); }

private:
    const Preprocessing& guess_;
    const PreprocessingChoices& stated_;
    std::vector<Candidate> list_;
};

constexpr ChannelValues all(double value) {
    return {value, value, value};
}

} // namespace

std::vector<Candidate> otherNormalisations(const Preprocessing& guess, const PreprocessingChoices& stated) {
    const Preprocessing imageNet;
    constexpr double oneLevel = 1.0 / 255;
    CandidateList list(guess, stated);
    list.add({.mean = imageNet.mean, .std = imageNet.std}, "ImageNet's mean and std");
    list.add({.mean = all(0.5), .std = all(0.5)}, "a mean and std of 0.5");
    list.add({.mean = all(0), .std = all(1)}, "pixels from 0 to 1");
    list.add({.mean = all(0), .std = all(oneLevel)}, "pixels from 0 to 255");
    list.add({.mean = ChannelValues{123.68 * oneLevel, 116.779 * oneLevel, 103.939 * oneLevel},
              .std = all(oneLevel),
              .bgr = true},
             "Caffe's mean, on B, G, R pixels from 0 to 255");
    list.add({.mean = all(0.1307), .std = all(0.3081)}, "MNIST's mean and std");
    list.add({.mean = all(0.286), .std = all(0.353)}, "Fashion-MNIST's mean and std");
    return list.take();
}

std::vector<Candidate> otherLayouts(const Preprocessing& guess, const PreprocessingChoices& stated,
                                    std::optional<PixelSize> ownSize) {
    // A network whose stem suits small images is no model of photos, and would be slow to try on them.
    const int largestSide = std::min(512, 3 * std::max(guess.size.width, guess.size.height));
    CandidateList list(guess, stated);
    const auto addSize = [&](PixelSize size, double crop) {
        if (size != guess.size && std::max(size.width, size.height) <= largestSide) {
            list.add({.size = size, .crop = stated.crop.value_or(crop)},
                     std::format("an input of {} × {} px", size.width, size.height));
        }
    };
    if (ownSize) {
        addSize(*ownSize, 1);
    }
    for (const int side : {224, 32, 64, 128, 299, 384}) {
        addSize({side, side}, usualPreprocessing({side, side}).crop);
    }
    if (!ownSize || ownSize->width * guess.size.height != ownSize->height * guess.size.width ||
        guess.crop != 1) {
        list.add({.resize = Resize::Stretch}, "stretching in place of a crop");
    }
    list.add({.bgr = !guess.bgr}, guess.bgr ? "channels as R, G, B" : "channels as B, G, R");
    return list.take();
}

} // namespace oodscope
