#include "train/assignment.h"

#include <limits>

namespace oodscope {
namespace {

constexpr std::int64_t none = -1;

/// For each place, its worker or none. There are no more workers than places. Each worker in turn gets a
/// place by the cheapest chain of moves, found by Dijkstra's search over costs that the prices keep
/// non-negative.
std::vector<std::int64_t> placeWorkers(std::int64_t workers, std::int64_t places, const auto& costOf) {
    std::vector<std::int64_t> holders(places, none);
    std::vector<double> wages(workers);
    std::vector<double> prices(places);
    for (std::int64_t newcomer = 0; newcomer < workers; ++newcomer) {
        std::vector distances(places, std::numeric_limits<double>::infinity());
        std::vector<std::int64_t> cameFrom(places, none);
        std::vector<bool> isSettled(places);
        std::int64_t reached = none;
        double length = 0;
        for (std::int64_t worker = newcomer; worker != none; worker = holders[reached]) {
            std::int64_t nearest = none;
            for (std::int64_t place = 0; place < places; ++place) {
                if (isSettled[place]) {
                    continue;
                }
                const double offer = length + costOf(worker, place) - wages[worker] - prices[place];
                if (offer < distances[place]) {
                    distances[place] = offer;
                    cameFrom[place] = reached;
                }
                nearest = nearest == none || distances[place] < distances[nearest] ? place : nearest;
            }
            reached = nearest;
            length = distances[reached];
            isSettled[reached] = true;
        }
        wages[newcomer] += length;
        for (std::int64_t place = 0; place < places; ++place) {
            if (isSettled[place] && place != reached) {
                wages[holders[place]] += length - distances[place];
                prices[place] -= length - distances[place];
            }
        }
        for (; reached != none; reached = cameFrom[reached]) {
            holders[reached] = cameFrom[reached] == none ? newcomer : holders[cameFrom[reached]];
        }
    }
    return holders;
}

} // namespace

Assignment assignCheapest(std::span<const double> costs, std::int64_t rows, std::int64_t columns) {
    const bool rowsWork = rows <= columns;
    const auto costOf = [&](std::int64_t worker, std::int64_t place) {
        return rowsWork ? costs[worker * columns + place] : costs[place * columns + worker];
    };
    const std::vector<std::int64_t> holders =
        rowsWork ? placeWorkers(rows, columns, costOf) : placeWorkers(columns, rows, costOf);
    Assignment pairs;
    for (std::int64_t place = 0; place < std::ssize(holders); ++place) {
        if (holders[place] != none) {
            pairs.rows.push_back(rowsWork ? holders[place] : place);
            pairs.columns.push_back(rowsWork ? place : holders[place]);
        }
    }
    return pairs;
}

} // namespace oodscope
