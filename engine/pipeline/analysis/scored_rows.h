#pragma once

#include "core/snapshot.h"
#include "score/output_rows.h"

#include <cmath>

namespace oodscope {

inline std::vector<std::uint32_t> scoredImagesOf(const SetColumns& columns) {
    std::vector<std::uint32_t> indices;
    for (std::uint32_t index = 0; index < columns.state.size(); ++index) {
        if (columns.state[index] == ImageState::Scored) {
            indices.push_back(index);
        }
    }
    return indices;
}

/// Outputs may outgrow the memory, and a disk is far quicker to read them as they lie.
inline std::vector<std::uint32_t> scoredInStorageOrder(const SetColumns& columns) {
    std::vector<std::uint32_t> indices = scoredImagesOf(columns);
    // Batches that hold other images may round otherwise, so a small set keeps the order of its paths.
    if (constexpr std::size_t fewest = 20'000; indices.size() >= fewest) {
        std::ranges::stable_sort(indices, {},
                                 [&](std::uint32_t index) { return columns.location[index].chunk; });
    }
    return indices;
}

inline OutputRow outputRowOf(const Snapshot& snapshot, const SetView& set, std::size_t index) {
    const std::int32_t label = set.labelOf(index);
    return {snapshot.outputsOf(set, index).logits.data(), set.columns->content[index],
            label == noLabel ? set.columns->predicted[index] : label};
}

inline void appendScoredRows(const Snapshot& snapshot, const SetView& set, OutputRows& rows) {
    for (const std::uint32_t index : scoredImagesOf(*set.columns)) {
        rows.rows.push_back(outputRowOf(snapshot, set, index));
    }
}

inline std::vector<double> blankColumn(const SetView& set) {
    std::vector<double> column(set.images->size(), std::nan(""));
    return column;
}

} // namespace oodscope
