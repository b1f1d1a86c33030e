#pragma once

#include "core/dirichlet.h"
#include "core/picture.h"
#include "core/snapshot.h"

#include <filesystem>
#include <optional>
#include <vector>

namespace oodscope {

struct ClassEvidence {
    std::int32_t classIndex = 0;
    double probability = 0; ///< At Snapshot::temperature.
    double logit = 0;
    std::optional<double> h; ///< logit = h ÷ g
};

struct Inspection {
    std::vector<ClassEvidence> topClasses; ///< Up to five, the predicted one first.
    std::optional<double> g;
    std::optional<double> unknownLogit; ///< Of a PROSER head.
    std::optional<Dirichlet> dirichlet; ///< Of an evidential one.
    /// For each of Snapshot::scores, the share of ID images that score lower. None without ID images or that
    /// score.
    std::vector<std::optional<double>> idPercentiles;
};

/// All but the percentiles.
Inspection inspectOutputs(const ImageOutputs& outputs, double temperature);
/// None unless the image is scored. It passes over the ID images, so call it off the interface thread.
std::optional<Inspection> inspect(const Snapshot& snapshot, ImageRef image);

/// The picture, shrunk to fit `longestSide` and never enlarged. These two decode a file: call them off the
/// interface thread. They throw InputError with the reason.
Picture loadPreview(const std::filesystem::path& file, int longestSide);
/// The pixels that the model is given, before normalisation.
Picture loadModelInput(const std::filesystem::path& file, const Preprocessing& preprocessing);

} // namespace oodscope
