#pragma once

#include "core/model_info.h"

#include <optional>
#include <string>
#include <vector>

namespace oodscope {

/// How far a lesser precision is from fp32, on images that it was not calibrated on.
struct Agreement {
    std::size_t images = 0;
    std::optional<std::size_t> sameTopClass; ///< None, like the next, for a model with no classifier.
    std::optional<double> logitError; ///< The root mean square, over that of the logits about their mean.
    double featureError = 0;          ///< The same, about zero.

    /// So far off that figures may move by a point or more.
    bool isPoor() const;
};

/// What a sample of the user's images showed of a lesser precision, and all that it takes to run at it again.
struct PrecisionTrial {
    std::string subject;               ///< subjectOf() the model that it holds for.
    std::vector<std::uint64_t> sample; ///< Hashes of the images' names. A threshold file has none.
    std::size_t calibrationImages = 0; ///< int8 alone has these, and the next two.
    /// A hash of their pixels. Unlike `ranges`, it is the same on every kind of processor.
    std::string calibration;
    std::vector<float> ranges; ///< Of the network's values, in an order that is the executor's business.
    Agreement agreement;
};

/// Its hash and its preprocessing.
std::string subjectOf(const ModelInfo& model);

/// Outputs may be shared between runs of one subject for which this is the same.
std::string keyOf(const Precision& precision);

/// Sentences on what it was calibrated on and how well it agrees. Empty for fp32.
std::string accountOf(const Precision& precision);

} // namespace oodscope
