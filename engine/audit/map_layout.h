#pragma once

#include "audit/neighbours.h"
#include "core/map_point.h"

namespace oodscope {

/// Lays the points out in UMAP's manner (McInnes et al., 2018): from their two leading principal components,
/// neighbours in `graph` attract and random pairs repel. The same input gives the same map.
std::vector<MapPoint> layOutMap(const Points& points, const NeighbourGraph& graph,
                                const JobControl& control = {});

} // namespace oodscope
