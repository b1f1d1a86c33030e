// Minus the squared distance from the unit feature to its k-th nearest fitted one. Sun et al., ICML 2022.
#include "score/methods.h"
#include "score/parts/neighbours.h"

namespace oodscope {

constinit const ScoreMethod knnScore{
    .id = "knn",
    .title = "kNN",
    .summary =
        "Minus the squared distance to the k-th nearest familiar image, between features of unit length.",
    .needs = {.classes = false, .features = true, .referenceImages = true},
    .parameters = {"knn_k"},
    .fitted = {.fit =
                   [](const Fitting& fitting, Statistics& statistics) {
                       fitNeighbours(fitting, std::llround(fitting.settings().neighbour), statistics);
                   },
               .measure = [](const Statistics& statistics, const OutputBatch& batch,
                             const ScoreSettings&) { return neighbourDistances(statistics, batch).neg(); }}};

} // namespace oodscope
