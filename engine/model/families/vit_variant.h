#pragma once

#include "core/preprocessing.h"
#include "core/stated_network.h"
#include "model/families/vit_names.h"

namespace oodscope {

/// A vision transformer's sizes, and what its weights cannot tell.
struct VitVariant {
    std::string title;
    std::int64_t width = 0;
    std::int64_t patchSide = 0;
    std::int64_t blocks = 0;
    std::int64_t registers = 0;
    std::int64_t positionedLeading = 0;
    std::int64_t gridSide = 0;
    std::int64_t heads = 0;
    double epsilon = 1e-6;
    Activation activation = Activation::Gelu;
    Resampling resampling = Resampling::Plain;
    bool isDinov2 = false;
    Preprocessing usual;
    std::vector<std::string> notes;
};

/// Throws an InputError with a clause when neither the configuration nor a published variant settles it.
VitVariant identify(const VitNames& names, const Checkpoint& checkpoint, const StatedNetwork& stated);

} // namespace oodscope
