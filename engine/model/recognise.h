#pragma once

#include "model/resnet.h"
#include "model/weights.h"

namespace oodscope {

inline constexpr std::string_view exportAdvice = " To use it, export it from Python as TorchScript: "
                                                 "torch.jit.trace(model.eval(), example).save(\"model.pt\").";

struct RecognisedModel {
    NativeModel model;
    PixelSize usualInput;
    std::vector<std::string> notes; ///< What names and shapes could not settle.
};

/// Works out the network from tensor names and shapes. Throws an InputError whose message follows a file's
/// name.
RecognisedModel recognise(const Weights& checkpoint);

} // namespace oodscope
