#include "images/stand_ins.h"

#include "images/opencv.h"

#include <opencv2/core.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace oodscope {

Picture uniformNoise(PixelSize size, std::mt19937_64& random) {
    Picture picture = images::blankPicture(size);
    cv::RNG(random()).fill(picture.rgb, cv::RNG::UNIFORM, 0, 256);
    return picture;
}

Picture gaussianNoise(PixelSize size, std::mt19937_64& random) {
    Picture picture = images::blankPicture(size);
    cv::RNG(random()).fill(picture.rgb, cv::RNG::NORMAL, 128, 64);
    return picture;
}

Picture shuffledPatches(const Picture& picture, std::mt19937_64& random) {
    constexpr int side = 4;
    std::array<int, side * side> cycle{};
    std::iota(cycle.begin(), cycle.end(), 0);
    std::ranges::shuffle(cycle, random);

    Picture source = picture;
    Picture shuffled = picture;
    const cv::Size patch(picture.size.width / side, picture.size.height / side);
    const auto place = [&](int index) {
        return cv::Rect({index % side * patch.width, index / side * patch.height}, patch);
    };
    for (std::size_t step = 0; step < cycle.size() && !patch.empty(); ++step) {
        images::matOf(source)(place(cycle[step]))
            .copyTo(images::matOf(shuffled)(place(cycle[(step + 1) % cycle.size()])));
    }
    return shuffled;
}

} // namespace oodscope
