#pragma once

#include "core/snapshot.h"

#include <array>

// What a model's head makes of each set and class.
namespace oodscope {

/// Which two numbers a head gives for an image.
enum class HeadReading : std::uint8_t {
    Quotient,    ///< The predicted class's h, and g.
    Placeholder, ///< PROSER: the predicted class's logit, and that of "unknown".
    Evidence,    ///< The belief in the predicted class, and the uncertainty.
};

/// None for a model with no such numbers.
inline std::optional<HeadReading> headReadingOf(const Snapshot& snapshot) {
    if (!snapshot.model || snapshot.model->decomposition == Decomposition::None) {
        return std::nullopt;
    }
    return snapshot.model->layout.hasUnknown ? HeadReading::Placeholder
           : snapshot.model->isEvidential    ? HeadReading::Evidence
                                             : HeadReading::Quotient;
}

/// Of the two numbers, in files and on the command line.
constexpr std::array<std::string_view, 2> keysOf(HeadReading reading) {
    constexpr std::array<std::array<std::string_view, 2>, 3> keys{
        {{"h", "g"}, {"class_logit", "unknown_logit"}, {"belief", "uncertainty"}}};
    return keys.at(static_cast<std::size_t>(reading));
}

/// Whether a PROSER head answers "unknown". False for any other head.
inline bool isCalledUnknown(const ImageOutputs& outputs) {
    return !outputs.unknown.empty() && outputs.unknown.front() > std::ranges::max(outputs.logits);
}

struct Spread {
    double low = 0; ///< The 5th percentile.
    double median = 0;
    double high = 0; ///< The 95th.
};

struct ClassBelief {
    std::int32_t classIndex = 0;
    double belief = 0;
};

struct HeadGroup {
    std::string name;                  ///< Empty for a whole set.
    std::vector<std::uint32_t> images; ///< Ascending, and never none.
    std::array<Spread, 2> numbers;
    std::size_t calledUnknown = 0;
    std::vector<ClassBelief> beliefs; ///< Of an evidential head: the three largest means over the images.
};

enum class Grouping : std::uint8_t { Label, Folder, Prediction };

constexpr std::string_view nameOf(Grouping grouping) {
    return grouping == Grouping::Label    ? "label"
           : grouping == Grouping::Folder ? "sub-folder"
                                          : "predicted class";
}

struct SetHeadStudy {
    SetId set{};
    HeadGroup whole;
    Grouping grouping = Grouping::Label;
    std::vector<HeadGroup> classes;
};

/// The labelled id images and one outlier set, as one task with a class "unknown".
struct OpenSetFigures {
    SetId outliers{};
    std::size_t score = 0;
    std::size_t unknownClasses = 0; ///< The set's sub-folders.
    std::optional<double> openness; ///< None without those.
    double oscr = 0;
    std::vector<RocPoint> curve; ///< `idKept` counts the ID images that are both kept and classified right.
    /// Of PROSER's own answers, so only with its score.
    std::optional<double> macroF1;
};

struct HeadStudy {
    HeadReading reading = HeadReading::Quotient;
    std::vector<SetHeadStudy> sets; ///< Those with scored images.
};

} // namespace oodscope
