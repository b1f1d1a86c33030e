#pragma once

#include "core/preprocessing.h"
#include "core/stated_network.h"
#include "model/weights.h"

namespace oodscope {

struct RecognisedModel {
    NativeModel model;
    Preprocessing usual;            ///< Of this variant, from this source.
    std::vector<std::string> notes; ///< What names and shapes could not settle.
};

std::map<std::string, Shape> shapesOf(const Weights& stored);

/// Works out the network from tensor names and shapes. Throws an InputError whose message follows a file's
/// name.
RecognisedModel recognise(const Weights& stored, const StatedNetwork& stated = {});

} // namespace oodscope
