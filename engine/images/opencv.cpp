#include "images/opencv.h"

#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>

#include <mutex>

namespace oodscope::images {

void prepareOpenCv() {
    static std::once_flag once;
    std::call_once(once, [] {
        cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
        cv::setNumThreads(1);
    });
}

Picture blankPicture(PixelSize size) {
    return {size, std::vector<std::uint8_t>(size.area() * Picture::channels)};
}

cv::Mat matOf(Picture& picture) {
    return {picture.size.height, picture.size.width, CV_8UC3, picture.rgb.data()};
}

} // namespace oodscope::images
