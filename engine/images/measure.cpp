#include "images/measure.h"

#include "images/opencv.h"

#include <opencv2/imgproc.hpp>

#include <cmath>
#include <cstring>
#include <span>

namespace oodscope {
namespace {

/// Blur is judged at the size at which a model sees an image, whatever the camera's.
constexpr int longestSide = 256;

/// Only for reading.
cv::Mat viewOf(const Picture& picture) {
    return images::matOf(const_cast<Picture&>(picture));
}

cv::Mat resized(const cv::Mat& image, cv::Size size) {
    cv::Mat result;
    const bool shrinks = size.width <= image.cols && size.height <= image.rows;
    cv::resize(image, result, size, 0, 0, shrinks ? cv::INTER_AREA : cv::INTER_LINEAR);
    return result;
}

/// The slope's energy over the curvature's, in the sharpest of the tiles that have more detail than most.
/// So contrast cancels out, and a sharp subject before a soft background counts as sharp.
float edgeWidthOf(const cv::Mat& grey) {
    constexpr int tiles = 4;
    constexpr double roundingNoise = 20.0 / 12; // What whole grey levels add to the squared Laplacian.
    const int width = grey.cols - 2;
    const int height = grey.rows - 2;
    if (std::min(width, height) < 2 * tiles) {
        return 0;
    }
    std::array<double, std::size_t{tiles} * tiles> slopes{};
    auto curvatures = slopes;
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* above = grey.ptr(y) + 1;
        const std::uint8_t* row = grey.ptr(y + 1) + 1;
        const std::uint8_t* below = grey.ptr(y + 2) + 1;
        for (int column = 0; column < tiles; ++column) {
            int slope = 0;
            int curvature = 0;
            for (int x = column * width / tiles; x < (column + 1) * width / tiles; ++x) {
                const int across = row[x + 1] - row[x];
                const int down = below[x] - row[x];
                const int laplacian = across + down + row[x - 1] + above[x] - 2 * row[x];
                slope += across * across + down * down;
                curvature += laplacian * laplacian;
            }
            slopes[y * tiles / height * tiles + column] += slope;
            curvatures[y * tiles / height * tiles + column] += curvature;
        }
    }
    const double pixels = static_cast<double>(width) * height / slopes.size();
    const double meanSlope = cv::mean(slopes)[0];
    double least = HUGE_VAL;
    for (std::size_t tile = 0; tile < slopes.size(); ++tile) {
        if (slopes[tile] >= meanSlope) {
            const double curvature = std::max(curvatures[tile] - roundingNoise * pixels, 0.1 * pixels);
            least = std::min(least, slopes[tile] / curvature);
        }
    }
    return static_cast<float>(std::sqrt(least));
}

void measureLevels(const cv::Mat& grey, ImageMeasures& measures) {
    constexpr int nearlyWhite = 250;
    std::array<std::size_t, 256> counts{};
    for (const std::uint8_t level : std::span(grey.ptr(), grey.total())) {
        ++counts[level];
    }
    const std::size_t outer = grey.total() / 100;
    std::size_t below = 0;
    for (int level = 0; level < 256; below += counts[level++]) {
        if (below <= outer) {
            measures.darkest = static_cast<float>(level);
        }
        if (below < grey.total() - outer) {
            measures.brightest = static_cast<float>(level);
        }
        if (level == nearlyWhite) {
            measures.clipped = 1 - static_cast<float>(below) / static_cast<float>(grey.total());
        }
    }
}

void measureSquare(const cv::Mat& rgb, ImageMeasures& measures) {
    cv::Mat square;
    cv::cvtColor(resized(rgb, {ImageMeasures::side, ImageMeasures::side}), square, cv::COLOR_RGB2YCrCb);
    std::array<cv::Mat, 3> planes;
    cv::split(square, planes.data());
    for (const cv::Mat& plane : planes) {
        double least = 0;
        double most = 0;
        cv::minMaxLoc(plane, &least, &most);
        measures.range = std::max(measures.range, static_cast<float>(most - least));
    }
    std::memcpy(measures.luma.data(), planes[0].ptr(), measures.luma.size());
    for (std::size_t plane = 1; auto& chroma : measures.chroma) {
        const cv::Mat half = resized(planes[plane++], {ImageMeasures::colourSide, ImageMeasures::colourSide});
        std::memcpy(chroma.data(), half.ptr(), chroma.size());
    }
}

} // namespace

ImageMeasures measure(const Picture& picture) {
    images::prepareOpenCv();
    const auto [width, height] = picture.size;
    const double scale = std::min(1.0, static_cast<double>(longestSide) / std::max(width, height));
    const auto scaled = [scale](int side) {
        return std::max(1, static_cast<int>(std::lround(side * scale)));
    };
    const cv::Mat rgb = resized(viewOf(picture), {scaled(width), scaled(height)});
    cv::Mat grey;
    cv::cvtColor(rgb, grey, cv::COLOR_RGB2GRAY);

    ImageMeasures measures{.size = picture.size, .edgeWidth = edgeWidthOf(grey)};
    measureLevels(grey, measures);
    measureSquare(rgb, measures);
    return measures;
}

std::vector<std::uint8_t> greySquareOf(const Picture& picture, int side) {
    images::prepareOpenCv();
    cv::Mat grey;
    cv::cvtColor(resized(viewOf(picture), {side, side}), grey, cv::COLOR_RGB2GRAY);
    return {grey.ptr(), grey.ptr() + grey.total()};
}

} // namespace oodscope
