#pragma once

#include "core/head_kind.h"

#include <optional>
#include <string>

namespace oodscope {

enum class Optimiser : std::uint8_t { Sgd, AdamW };
enum class EvidenceLoss : std::uint8_t { SquaredError, Log, Digamma };

/// In flags and files. Indexed by the enumerations' values.
inline constexpr std::array<std::string_view, 7> headNames{"linear", "deconf-i",   "deconf-c", "deconf-e",
                                                           "proser", "evidential", "cal-detr"};
inline constexpr std::array<std::string_view, 2> optimiserNames{"sgd", "adamw"};
inline constexpr std::array<std::string_view, 3> evidenceLossNames{"squared", "log", "digamma"};
inline constexpr std::array<std::string_view, 3> evidenceFunctionNames{"softplus", "relu", "exp"};

/// How a model is trained. The rate falls along a cosine, so that any number of epochs ends settled.
struct Recipe {
    HeadKind head = HeadKind::Linear;
    int epochs = 30;
    std::uint64_t seed = 0;
    Optimiser optimiser = Optimiser::Sgd;
    double learningRate = 0.1;
    double weightDecay = 5e-4;
    double longestGradient = 0; ///< 0 for no clipping.
    double batchSize = 0;       ///< 0 takes it from the size of the images.
    double shift = 0.125;
    bool mirrors = true;

    double placeholders = 5;
    double plainShare = 0.5;
    double placeholderWeight = 1;
    double mixWeight = 0.1;
    double mixAlpha = 2;

    EvidenceFunction evidence = EvidenceFunction::Softplus;
    EvidenceLoss evidenceLoss = EvidenceLoss::SquaredError;
    double annealingEpochs = 10;

    double modulation = 1;
    double logitMixing = 0.5;
    double frozenEncoder = 1;

    /// Throws an InputError that names the first number out of range.
    void check() const;

    bool operator==(const Recipe&) const = default;
};

/// Where training starts.
enum class Origin : std::uint8_t { Scratch, Model };

/// The settings that work for a head. An optimiser other than its usual one brings its own rates.
Recipe usualRecipe(HeadKind head, Origin origin, std::optional<Optimiser> optimiser = {});

/// The same schedule with a linear head.
Recipe baselineOf(Recipe recipe);

/// One of the numeric settings. The window's editors, the flags and the files are all made from these.
struct RecipeParameter {
    std::string_view key; ///< In files; as a flag it has hyphens.
    std::string_view title;
    std::string_view summary;
    double Recipe::* value = nullptr;
    double least = 0;
    double most = 0;
    bool isWhole = false;
    std::optional<HeadKind> head; ///< The only one that reads it.

    bool appliesTo(HeadKind kind) const { return head.value_or(kind) == kind; }
};

inline constexpr auto recipeParameters = std::to_array<RecipeParameter>(
    {{"learning_rate", "Learning rate", "The first rate, which falls along a cosine to 0",
      &Recipe::learningRate, 1e-6, 1e6},
     {"weight_decay", "Weight decay", "It spares a DeConf head's h", &Recipe::weightDecay, 0, 1},
     {"clip", "Gradient clip", "The longest that the gradient may be; 0 for no limit",
      &Recipe::longestGradient, 0, 1e6},
     {"batch_size", "Batch size", "Images in a step; 0 takes 128, or 32 for images over 64 pixels",
      &Recipe::batchSize, 0, 65536, true},
     {"shift", "Shift", "How far an image may be moved, as a share of its side", &Recipe::shift, 0, 0.5},
     {"placeholders", "Placeholders", "How many dummy classifiers stand for “unknown”", &Recipe::placeholders,
      1, 1000, true, HeadKind::Proser},
     {"plain_share", "Plain share",
      "The share of the training that goes to an ordinary classifier, before the placeholders join",
      &Recipe::plainShare, 0, 0.95, false, HeadKind::Proser},
     {"beta", "PROSER β", "The weight of ranking “unknown” second", &Recipe::placeholderWeight, 0, 100, false,
      HeadKind::Proser},
     {"gamma", "PROSER γ", "The weight of calling mixed images “unknown”", &Recipe::mixWeight, 0, 100, false,
      HeadKind::Proser},
     {"alpha", "Mixing α", "Images are mixed in a proportion drawn from Beta(α, α)", &Recipe::mixAlpha, 0.1,
      100, false, HeadKind::Proser},
     {"annealing", "Annealing",
      "The epochs over which the penalty on wrong evidence grows to its full weight",
      &Recipe::annealingEpochs, 1, 1e6, true, HeadKind::Evidential},
     {"modulation", "Modulation", "1 scales each logit by 1 − tanh u in the loss; 0 leaves it as it is",
      &Recipe::modulation, 0, 1, true, HeadKind::CalDetr},
     {"mixing", "Logit mixing", "The weight of the loss on mixed logits; 0 leaves it out",
      &Recipe::logitMixing, 0, 100, false, HeadKind::CalDetr},
     {"freeze", "Frozen encoder",
      "1 runs the backbone and encoder once for each image, and trains the rest; 0 trains all",
      &Recipe::frozenEncoder, 0, 1, true, HeadKind::CalDetr}});

} // namespace oodscope
