#pragma once

#include "core/corruption.h"
#include "images/filters.h"

namespace oodscope::images {

/// A value for each severity.
using Levels = std::array<double, Corruption::highestSeverity>;

/// How much of a corruption one picture gets. What is mild at 224 pixels destroys a picture of 32, so a kind
/// states its levels for both sizes, and sizes between them get levels between them.
struct Dose {
    int severity = 1;
    double side = 0;
    cv::RNG random;

    double amount(const Levels& anySize) const { return anySize.at(static_cast<std::size_t>(severity - 1)); }
    double amount(const Levels& small, const Levels& large) const;
    /// In pixels. Beyond 224 it grows with the picture.
    double length(const Levels& small, const Levels& large) const;

    /// The size at which to draw a random field, so that its grain grows with the picture as lengths do.
    static cv::Size grainOf(const cv::Mat& pixels);
};

void withGaussianNoise(cv::Mat& pixels, Dose& dose);
void withShotNoise(cv::Mat& pixels, Dose& dose);
void withImpulseNoise(cv::Mat& pixels, Dose& dose);

void withDefocusBlur(cv::Mat& pixels, Dose& dose);
void withMotionBlur(cv::Mat& pixels, Dose& dose);
void withZoomBlur(cv::Mat& pixels, Dose& dose);

void withGlassBlur(cv::Mat& pixels, Dose& dose);
void withElasticTransform(cv::Mat& pixels, Dose& dose);

void withSnow(cv::Mat& pixels, Dose& dose);
void withFrost(cv::Mat& pixels, Dose& dose);
void withFog(cv::Mat& pixels, Dose& dose);

void withBrightness(cv::Mat& pixels, Dose& dose);
void withLowContrast(cv::Mat& pixels, Dose& dose);
void withLargePixels(cv::Mat& pixels, Dose& dose);
void withJpegCompression(cv::Mat& pixels, Dose& dose);

} // namespace oodscope::images
