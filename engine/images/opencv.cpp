#include "images/opencv.h"

#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>

#include <memory>
#include <mutex>

#include <sys/mman.h>

namespace oodscope::images {

void prepareOpenCv() {
    static std::once_flag once;
    std::call_once(once, [] {
        cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
        cv::setNumThreads(1);
    });
}

Picture blankPicture(PixelSize size) {
    const std::size_t bytes = size.area() * Picture::channels;
    Picture picture{.size = size};
    picture.rgb.reserve(bytes);
    // A camera's photo spans 9,000 small pages, whose faults take as long as decoding it.
    constexpr std::size_t hugePage = std::size_t{2} << 20;
    void* start = picture.rgb.data();
    if (std::size_t rest = bytes; std::align(hugePage, hugePage, start, rest) != nullptr) {
        madvise(start, rest / hugePage * hugePage, MADV_HUGEPAGE);
    }
    picture.rgb.resize(bytes);
    return picture;
}

cv::Mat matOf(Picture& picture) {
    return {picture.size.height, picture.size.width, CV_8UC3, picture.rgb.data()};
}

} // namespace oodscope::images
