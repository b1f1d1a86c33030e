#pragma once

#include "model/exported/ending.h"

#include <span>

namespace oodscope {

/// An ending with its numbers for some made-up images, image after image.
struct SampledEnding : Ending {
    std::size_t width = 0; ///< Its numbers for each image; 0 when they are no vector.
    std::vector<float> returnedValues;
    std::vector<float> logitValues;
};

/// What a model's several outputs are taken for.
struct OutputRoles {
    Ending classes;          ///< The logits, or h when there is a g.
    std::optional<Ending> g; ///< The logits are then h ÷ g.
    std::vector<std::string> notes;
};

OutputRoles rolesOf(const Dataflow& flow, std::span<const SampledEnding> endings);

} // namespace oodscope
