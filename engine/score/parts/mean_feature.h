#pragma once

#include "score/fitting.h"

namespace oodscope {

inline void fitMeanFeature(const Fitting& fitting, Statistics& statistics) {
    at::Tensor sum = fitting.lastLayer()["weight"].new_zeros({fitting.width()});
    fitting.forEach([&](const OutputBatch& batch) { sum.add_(batch.features.sum(0)); });
    statistics.set("mean_feature", sum.div(fitting.count()));
}

} // namespace oodscope
