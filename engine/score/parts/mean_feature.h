#pragma once

#include "score/fitting.h"

namespace oodscope {

inline void fitMeanFeature(const Fitting& fitting, Statistics& statistics) {
    statistics.set("mean_feature", fitting.mean([](const OutputBatch& batch) { return batch.features; }));
}

inline at::Tensor centredFeatures(const Statistics& statistics, const OutputBatch& batch) {
    return batch.features.sub(statistics["mean_feature"]);
}

} // namespace oodscope
