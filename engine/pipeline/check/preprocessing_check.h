#pragma once

#include "core/snapshot.h"
#include "model/runnable.h"

#include <functional>
#include <stop_token>

namespace oodscope {

/// Holding a guessed preprocessing against images of the model's own kind.
struct PreprocessingTrial {
    Preprocessing guess;
    PreprocessingChoices stated;
    OutputLayout layout;
    InputMismatch mismatch; ///< May be empty.
    /// May throw, when the model does not take that size.
    std::function<std::unique_ptr<Executor>(const Preprocessing&)> executorFor;
};

struct PreprocessingVerdict {
    Preprocessing preprocessing;
    bool isBorneOut = false;
    std::string account; ///< Sentences on the evidence, and on what it changed.
};

/// The set that tells most: a labelled one if there is any, and never outliers. Null when there is none.
const SetView* setToCheckOn(std::span<const SetView* const> sets);

/// Keeps the guess unless another is clearly better. Throws Cancelled when it is stopped.
PreprocessingVerdict checkPreprocessing(const PreprocessingTrial& trial, const SetView& set,
                                        const std::stop_token& stop);

} // namespace oodscope
