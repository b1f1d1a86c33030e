#pragma once

#include "pipeline/lab/lab.h"

// The live numbers that a lesson can name.
namespace oodscope {

/// Such as `confidence`, `second.verdict` or `auroc(noise, msp)`.
struct Quantity {
    std::string name;
    std::vector<std::string> arguments;
    bool isOfSecondModel = false;

    auto operator<=>(const Quantity&) const = default;
};

struct QuantityValue {
    /// How the views write it.
    enum class Form : std::uint8_t { Word, Rate, Probability, Plain, Setting, Error, Score, Count };

    Form form = Form::Word;
    double number = 0;
    std::string word;
};

/// What the window shows.
struct LessonScene {
    struct Model {
        SnapshotPtr snapshot;
        std::optional<double> threshold;
        std::optional<LabReading> reading;
    };

    std::vector<Model> models; ///< The window's, then the lab's second.
};

/// Throws an InputError with a clause that names what is wrong, such as "the unknown quantity "x"".
Quantity parseQuantity(std::string_view text);
bool isReadInLab(const Quantity& quantity);

/// None while the scene cannot give it. It may pass over the images, so call it off the interface thread.
std::optional<QuantityValue> valueOf(const Quantity& quantity, const LessonScene& scene);

} // namespace oodscope
