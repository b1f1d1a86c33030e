#pragma once

#include "core/lab_edits.h"
#include "core/snapshot.h"

namespace oodscope {

/// A sentence; empty when scoreGradient() can be tried.
std::string whyNoGradient(const Snapshot& snapshot);

/// Of the active score, at a picture of the model's input size. For a perturbing score it is that of the
/// score before its step. Throws InputError with a sentence.
PixelSlopes scoreGradient(const Snapshot& snapshot, const Picture& picture);

} // namespace oodscope
