#pragma once

#include "core/outputs.h"
#include "core/precision.h"
#include "core/preprocessing.h"

#include <filesystem>
#include <string>
#include <vector>

namespace oodscope {

/// Where a model's h and g come from.
enum class Decomposition : std::uint8_t {
    None,    ///< Its features could not be found.
    Derived, ///< An ordinary last layer, factored as h = z/‖f‖ and g = 1/‖f‖. Every view and export says so.
    Trained, ///< A DeConf head.
};

enum class PreprocessingOrigin : std::uint8_t {
    Guessed,
    Model,
    User,
    Checked, ///< A guess that the images have borne out, or led to.
};

constexpr std::string_view nameOf(Decomposition decomposition) {
    constexpr std::array<std::string_view, 3> names{"none", "derived", "trained"};
    return names.at(static_cast<std::size_t>(decomposition));
}

constexpr std::string_view nameOf(PreprocessingOrigin origin) {
    constexpr std::array<std::string_view, 4> names{"guessed", "model", "user", "checked"};
    return names.at(static_cast<std::size_t>(origin));
}

struct ModelInfo {
    std::string name;
    std::filesystem::path path;
    std::string format;       ///< "safetensors", "TorchScript"…
    std::string architecture; ///< "ResNet-20 (CIFAR form)"
    std::string head;         ///< "linear", "DeConf-C"…
    std::string hash;
    std::size_t parameters = 0;
    OutputLayout layout;
    /// False when the model gives probabilities only: their logarithms stand in, each image shifted by its
    /// own amount.
    bool hasTrueLogits = true;
    /// Its logits are the logarithms of a Dirichlet's α, so that their softmax is the Dirichlet's mean.
    bool isEvidential = false;
    Decomposition decomposition = Decomposition::None;
    /// Its rows for the images of check_images.h, one after another.
    std::vector<float> checkRows;
    Preprocessing preprocessing;
    PreprocessingOrigin preprocessingOrigin = PreprocessingOrigin::Guessed;
    /// What checking a guessed preprocessing against the images showed, in sentences.
    std::string preprocessingCheck;
    Precision precision;            ///< `checkRows` are in fp32, whatever this is.
    std::string device;             ///< "CPU", "CUDA GPU 0"…
    std::vector<std::string> notes; ///< Sentences on what was assumed or had to be changed.
};

} // namespace oodscope
