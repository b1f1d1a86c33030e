#pragma once

#include "core/picture.h"

#include <opencv2/core.hpp>

#include <functional>

// What the corruptions and the lab's sliders share. Pixels are bytes, in one channel or in R, G, B.
namespace oodscope::images {

/// Gives `change` one channel when the picture is grey, so that it stays grey.
Picture changed(Picture picture, const std::function<void(cv::Mat&)>& change);

/// The side of a square of the same area, which unlike the shorter side suits a thin strip too.
double sideOf(cv::Size size);
/// The same shape, with its side brought between these two.
cv::Size withSideBetween(cv::Size size, double least, double most);
/// Averages when it shrinks, and interpolates when it enlarges.
cv::Mat resized(const cv::Mat& values, cv::Size size);

void gaussianBlur(cv::Mat& values, double sigma);
/// `deviation` is a share of the range from black to white.
void addGaussianNoise(cv::Mat& pixels, double deviation, cv::RNG& random);
/// About each channel's mean.
void scaleContrast(cv::Mat& pixels, double factor);

} // namespace oodscope::images
