#include "images/corruptions/kinds.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace oodscope::images {
namespace {

/// `weightAt` is given an offset from the centre, of at most `reach` each way.
void convolve(cv::Mat& pixels, double reach, const std::function<double(cv::Point2d)>& weightAt) {
    const int half = cvCeil(reach);
    cv::Mat_<float> kernel(2 * half + 1, 2 * half + 1);
    for (int y = -half; y <= half; ++y) {
        for (int x = -half; x <= half; ++x) {
            kernel(y + half, x + half) = static_cast<float>(weightAt(cv::Point2d(x, y)));
        }
    }
    cv::filter2D(pixels, pixels, -1, kernel / cv::sum(kernel)[0]);
}

/// The share of a pixel that a shape covers, when the pixel's centre lies this far inside its edge.
double coverage(double depth) {
    return std::clamp(depth + 0.5, 0.0, 1.0);
}

} // namespace

// A lens out of focus spreads each point over a disc.
void withDefocusBlur(cv::Mat& pixels, Dose& dose) {
    const double radius = dose.length({0.6, 0.75, 0.95, 1.25, 1.6}, {3, 4, 6, 8, 10});
    convolve(pixels, radius, [radius](cv::Point2d offset) { return coverage(radius - cv::norm(offset)); });
}

// Each point leaves a fading trail, within 45° of the horizontal.
void withMotionBlur(cv::Mat& pixels, Dose& dose) {
    const double angle = dose.random.uniform(-CV_PI / 4, CV_PI / 4);
    const cv::Point2d direction(std::cos(angle), std::sin(angle));
    const double fade = dose.length({1, 1.4, 1.8, 2.2, 2.6}, {3, 5, 8, 12, 15});
    // With the trail's centre of mass on the point, the picture stays where it is.
    const double lead = fade * std::sqrt(2 / CV_PI);
    convolve(pixels, 3 * fade - lead, [&](cv::Point2d offset) {
        const double along = offset.dot(direction) + lead;
        return coverage(along) * coverage(0.5 - std::abs(offset.cross(direction))) *
               std::exp(-along * along / (2 * fade * fade));
    });
}

// The mean of ever closer views.
void withZoomBlur(cv::Mat& pixels, Dose& dose) {
    const double closest = dose.amount({1.06, 1.11, 1.16, 1.21, 1.26}, {1.1, 1.15, 1.2, 1.25, 1.3});
    const int steps = cvCeil((closest - 1) / 0.015);
    const cv::Point2f centre = cv::Point2f(cv::Point(pixels.cols - 1, pixels.rows - 1)) / 2;
    cv::Mat sum;
    pixels.convertTo(sum, CV_16U);
    cv::Mat view;
    for (int step = 1; step <= steps; ++step) {
        const double zoom = std::lerp(1.0, closest, static_cast<double>(step) / steps);
        cv::warpAffine(pixels, view, cv::getRotationMatrix2D(centre, 0, zoom), pixels.size(),
                       cv::INTER_LINEAR, cv::BORDER_REPLICATE);
        cv::add(sum, view, sum, cv::noArray(), CV_16U);
    }
    sum.convertTo(pixels, CV_8U, 1.0 / (steps + 1));
}

} // namespace oodscope::images
