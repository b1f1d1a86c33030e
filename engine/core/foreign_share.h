#pragma once

namespace oodscope {

/// The share of a set that is not like the ID images. Foreign images that score as familiar ones do cannot be
/// counted, so it errs on the low side.
struct ForeignShare {
    double pValue = 1;   ///< The chance of so many low scores in a set that is like the ID images.
    double estimate = 0; ///< 0, like the next, unless isBeyondChance().
    double atLeast = 0;  ///< With 95 % confidence.

    bool isBeyondChance() const { return pValue < 0.05; }
};

} // namespace oodscope
