#pragma once

#include "pipeline/lessons/quantity.h"

namespace oodscope {

/// Something that a lesson's text takes to be true, such as `auroc(noise) > 0.9` or `class = "shirt"`.
struct Claim {
    enum class Relation : std::uint8_t { Below, Above, Equal, Unequal };
    using Term = std::variant<Quantity, QuantityValue>;

    std::string text;
    Term left;
    Relation relation = Relation::Equal;
    Term right;
};

/// Throws as parseQuantity() does.
Claim parseClaim(std::string_view text);

/// Numbers are equal within 0.001. A claim on something that the scene cannot give does not hold.
bool holds(const Claim& claim, const LessonScene& scene);

} // namespace oodscope
