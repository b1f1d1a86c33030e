#include "core/precision_trial.h"

#include <format>

namespace oodscope {

bool Agreement::isPoor() const {
    constexpr double leastSame = 0.9;
    constexpr double mostError = 0.2;
    return static_cast<double>(sameTopClass.value_or(images)) < leastSame * static_cast<double>(images) ||
           logitError.value_or(featureError) > mostError;
}

std::string subjectOf(const ModelInfo& model) {
    return model.hash + " " + describe(model.preprocessing);
}

std::string keyOf(const Precision& precision) {
    const bool isCalibrated = precision.trial && !precision.trial->calibration.empty();
    return std::string(nameOf(precision.format)) + (isCalibrated ? " " + precision.trial->calibration : "");
}

std::string accountOf(const Precision& precision) {
    if (!precision.trial) {
        return {};
    }
    const Agreement& agreement = precision.trial->agreement;
    const std::size_t calibrated = precision.trial->calibrationImages;
    std::string text = std::format("It runs in {}", nameOf(precision.format));
    text += calibrated > 0
                ? std::format(", calibrated on {} images. On {} others", calibrated, agreement.images)
                : std::format(". On {} images", agreement.images);
    text +=
        agreement.sameTopClass && agreement.logitError
            ? std::format(", it gives the top class of fp32 for {}; the logits differ by {:.1f} % of their "
                          "spread, and the features by {:.1f} %.",
                          *agreement.sameTopClass, 100 * *agreement.logitError, 100 * agreement.featureError)
            : std::format(", the features differ from those of fp32 by {:.1f} %.",
                          100 * agreement.featureError);
    return agreement.isPoor() ? text + " That is a poor match: use fp32 for this model." : text;
}

} // namespace oodscope
