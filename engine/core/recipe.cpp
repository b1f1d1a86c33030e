#include "core/recipe.h"

#include "core/error.h"
#include "core/text.h"

#include <cmath>

namespace oodscope {

void Recipe::check() const {
    if (epochs < 1) {
        throw InputError("Train for at least one epoch.");
    }
    for (const RecipeParameter& parameter : recipeParameters) {
        const double value = this->*parameter.value;
        if (!(value >= parameter.least && value <= parameter.most) ||
            (parameter.isWhole && value != std::floor(value))) {
            throw InputError(std::string(parameter.title) + " must be a " +
                             (parameter.isWhole ? "whole " : "") + "number from " +
                             exactText(parameter.least) + " to " + exactText(parameter.most) + ".");
        }
    }
    if (batchSize == 1 && head != HeadKind::CalDetr) {
        throw InputError("A batch needs at least two images, since BatchNorm compares them.");
    }
}

Recipe usualRecipe(HeadKind head, Origin origin, std::optional<Optimiser> optimiser) {
    if (head == HeadKind::CalDetr) {
        // DETR's own, at the rate on which its schedule ends.
        const Optimiser chosen = optimiser.value_or(Optimiser::AdamW);
        return {.head = head,
                .epochs = 10,
                .optimiser = chosen,
                .learningRate = chosen == Optimiser::AdamW ? 1e-5 : 1e-2,
                .weightDecay = 1e-4,
                .longestGradient = 0.1};
    }
    const bool isFresh = origin == Origin::Scratch;
    // The evidential losses have small gradients, and SGD leaves whole classes unlearnt.
    const bool isEvidential = head == HeadKind::Evidential;
    Recipe recipe{.head = head,
                  .epochs = isFresh ? 30 : 10,
                  .optimiser = optimiser.value_or(isEvidential ? Optimiser::AdamW : Optimiser::Sgd)};
    if (recipe.optimiser == Optimiser::AdamW) {
        recipe.learningRate = isFresh ? 0.005 : isEvidential ? 1e-3 : 1e-4;
        recipe.weightDecay = 0.05;
    } else if (!isFresh) {
        recipe.learningRate = 0.01;
    }
    // Their h has no bound, so a small g throws the first steps far off.
    if (head == HeadKind::DeConfI || head == HeadKind::DeConfE) {
        recipe.longestGradient = 1;
    }
    if (!isFresh) {
        recipe.plainShare = 0;
    }
    return recipe;
}

Recipe baselineOf(Recipe recipe) {
    recipe.head = HeadKind::Linear;
    return recipe;
}

} // namespace oodscope
