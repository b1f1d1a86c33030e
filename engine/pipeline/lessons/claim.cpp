#include "pipeline/lessons/claim.h"

#include "core/error.h"
#include "core/number_text.h"
#include "formats/user_text.h"

#include <cmath>

namespace oodscope {
namespace {

using Relation = Claim::Relation;

Claim::Term parseTerm(std::string_view text) {
    text = trimmed(text);
    if (text.size() >= 2 && text.starts_with('"') && text.ends_with('"')) {
        return QuantityValue{.word = std::string(text.substr(1, text.size() - 2))};
    }
    if (const auto number = parsed<double>(text)) {
        return QuantityValue{QuantityValue::Form::Plain, *number};
    }
    return parseQuantity(text);
}

std::optional<QuantityValue> valueOfTerm(const Claim::Term& term, const LessonScene& scene) {
    const auto* quantity = std::get_if<Quantity>(&term);
    return quantity != nullptr ? valueOf(*quantity, scene) : std::get<QuantityValue>(term);
}

} // namespace

Claim parseClaim(std::string_view text) {
    using Sign = std::pair<std::string_view, Relation>;
    for (const auto& [sign, relation] : {Sign{"!=", Relation::Unequal}, Sign{"<", Relation::Below},
                                         Sign{">", Relation::Above}, Sign{"=", Relation::Equal}}) {
        if (const std::size_t place = text.find(sign); place != std::string_view::npos) {
            Claim claim{.text = std::string(text), .relation = relation};
            claim.left = parseTerm(text.substr(0, place));
            claim.right = parseTerm(text.substr(place + sign.size()));
            return claim;
        }
    }
    throw InputError("a check with none of <, >, = and !=");
}

bool holds(const Claim& claim, const LessonScene& scene) {
    const auto left = valueOfTerm(claim.left, scene);
    const auto right = valueOfTerm(claim.right, scene);
    const auto isWord = [](const QuantityValue& value) { return value.form == QuantityValue::Form::Word; };
    if (!left || !right || isWord(*left) != isWord(*right)) {
        return false;
    }
    const bool areEqual = left->word == right->word && std::abs(left->number - right->number) <= 0.001;
    switch (claim.relation) {
    case Relation::Below:
        return left->number < right->number;
    case Relation::Above:
        return left->number > right->number;
    default:
        return areEqual == (claim.relation == Relation::Equal);
    }
}

} // namespace oodscope
