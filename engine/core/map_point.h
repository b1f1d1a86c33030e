#pragma once

namespace oodscope {

/// Only nearness means anything on the map; its axes and units do not.
struct MapPoint {
    float x = 0;
    float y = 0;
};

} // namespace oodscope
