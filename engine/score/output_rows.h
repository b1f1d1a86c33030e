#pragma once

#include "core/content_id.h"
#include "core/outputs.h"

#include <cstdint>
#include <vector>

namespace oodscope {

struct OutputRow {
    const float* values = nullptr;
    ContentId content{};
    std::int32_t label = 0; ///< The predicted class for an image with no label.
};

/// Some images' outputs, left where they lie. Whoever makes it keeps that memory alive.
struct OutputRows {
    OutputLayout layout;
    std::vector<OutputRow> rows;

    ImageOutputs at(std::size_t index) const { return layout.split({rows[index].values, layout.rowWidth()}); }
};

} // namespace oodscope
