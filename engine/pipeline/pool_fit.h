#pragma once

#include "core/snapshot.h"

#include <stop_token>
#include <vector>

namespace oodscope {

struct PoolPoint {
    ImageRef image;
    double base = 0;
    double fitted = 0;
};

/// A pooled score of the id images and one other set, on that pool's own scale. Empty when there is none.
/// It fits the pool again, so call it off the interface thread. Throws Cancelled when it is stopped.
std::vector<PoolPoint> poolFit(const Snapshot& snapshot, std::size_t score, SetId partner,
                               const std::stop_token& stop = {});

} // namespace oodscope
