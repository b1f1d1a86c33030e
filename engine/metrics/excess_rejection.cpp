#include "metrics/excess_rejection.h"

#include <algorithm>
#include <cmath>

#include "metrics/log_factorial.h"

namespace oodscope {
namespace {

/// A 2 × 2 table. Moving one rejection from ID to the folder keeps its margins.
struct Table {
    double rejected;
    double kept;
    double idRejected;
    double idKept;

    Table(RejectionCount folder, RejectionCount id)
        : rejected(static_cast<double>(folder.rejected)),
          kept(static_cast<double>(folder.images - folder.rejected)),
          idRejected(static_cast<double>(id.rejected)), idKept(static_cast<double>(id.images - id.rejected)) {
    }
};

double logWays(double chosen, double left) {
    return logFactorial(chosen + left) - logFactorial(chosen) - logFactorial(left);
}

} // namespace

double chanceOfSoManyRejections(RejectionCount folder, RejectionCount id) {
    Table table(folder, id);
    double logTerm = logWays(table.rejected, table.kept) + logWays(table.idRejected, table.idKept) -
                     logWays(table.rejected + table.idRejected, table.kept + table.idKept);
    double chance = std::exp(logTerm);
    while (table.kept > 0 && table.idRejected > 0) {
        const double step = std::log(table.kept-- * table.idRejected-- / (++table.rejected * ++table.idKept));
        logTerm += step;
        const double term = std::exp(logTerm);
        if (step < 0 && term <= chance * 1e-16) {
            break;
        }
        chance += term;
    }
    return std::min(chance, 1.0);
}

bool isFarAbove(RejectionCount folder, RejectionCount id) {
    constexpr double level = 0.001;
    constexpr double leastOddsRatio = 2;
    constexpr double leastExcess = 0.01;
    if (folder.images == 0 || id.images == 0) {
        return false;
    }
    const Table table(folder, id);
    const double excess = table.rejected / static_cast<double>(folder.images) -
                          table.idRejected / static_cast<double>(id.images);
    return excess >= leastExcess &&
           table.rejected * table.idKept >= leastOddsRatio * table.kept * table.idRejected &&
           chanceOfSoManyRejections(folder, id) < level;
}

} // namespace oodscope
