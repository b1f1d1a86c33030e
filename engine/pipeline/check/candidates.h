#pragma once

#include "core/preprocessing.h"

#include <string>
#include <vector>

// The preprocessings that people usually train with, as changes to a guess. None changes what was stated.
namespace oodscope {

struct Candidate {
    Preprocessing preprocessing;
    std::string change; ///< "a mean and std of 0.5"
};

/// The commonest first.
std::vector<Candidate> otherNormalisations(const Preprocessing& guess, const PreprocessingChoices& stated);
/// Other sizes, framings and the other channel order. `ownSize` is that of the images, if they all have one.
std::vector<Candidate> otherLayouts(const Preprocessing& guess, const PreprocessingChoices& stated,
                                    std::optional<PixelSize> ownSize);

} // namespace oodscope
