#include "metrics/least_cost.h"

#include "metrics/cut.h"

#include <algorithm>

namespace oodscope {

double expectedCost(LeastCost costs, double idRejected, double outliersAccepted) {
    return (1 - costs.outlierRate) * idRejected +
           costs.outlierRate * costs.acceptedOutlierCost * outliersAccepted;
}

std::optional<double> cheapestCut(std::span<const double> id,
                                  std::span<const std::vector<double>> outlierSets, LeastCost costs) {
    constexpr double roundingAllowance = 1 - 1e-12;
    // Raising a cut as far as the next ID score costs nothing, so only those need trying.
    std::vector<std::size_t> rejected(outlierSets.size());
    double lastKept = id.front();
    double least = 0;
    for (std::size_t rank = 0; rank < id.size(); ++rank) {
        if (rank > 0 && id[rank] == id[rank - 1]) {
            continue;
        }
        double accepted = 0;
        for (std::size_t set = 0; set < outlierSets.size(); ++set) {
            const std::vector<double>& scores = outlierSets[set];
            while (rejected[set] < scores.size() && scores[rejected[set]] < id[rank]) {
                ++rejected[set];
            }
            accepted +=
                static_cast<double>(scores.size() - rejected[set]) / static_cast<double>(scores.size());
        }
        const double cost = expectedCost(costs, static_cast<double>(rank) / static_cast<double>(id.size()),
                                         accepted / static_cast<double>(outlierSets.size()));
        if (rank == 0 || cost < least * roundingAllowance) {
            least = cost;
            lastKept = id[rank];
        }
    }
    if (expectedCost(costs, 1, 0) < least * roundingAllowance) {
        return std::nullopt;
    }
    std::optional<double> firstRejected;
    for (const std::vector<double>& scores : outlierSets) {
        if (const std::size_t below = countBelow(scores, lastKept); below > 0) {
            firstRejected = std::max(firstRejected.value_or(scores[below - 1]), scores[below - 1]);
        }
    }
    return firstRejected ? cutBetween(*firstRejected, lastKept) : cutDownTo(id, lastKept);
}

} // namespace oodscope
