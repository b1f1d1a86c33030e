#include "score/parts/subspace.h"

#include "core/error.h"
#include "score/parts/spectrum.h"

#include <algorithm>
#include <format>

namespace oodscope {
namespace {

/// −W⁺b.
Statistics fitOrigin(const Fitting& fitting) {
    Statistics statistics;
    statistics.set("origin", fitting.lastLayer()["weight"].pinverse().mv(fitting.lastLayer()["bias"]).neg());
    return statistics;
}

std::int64_t usualRank(std::int64_t width) {
    return width > 1500 ? 1000 : width >= 768 ? 512 : width / 2;
}

const Statistics& sharedFit(const Fitting& fitting);

Statistics fitAnew(const Fitting& fitting) {
    Statistics statistics = fitting.whole().shared("origin", fitOrigin);
    const at::Tensor origin = statistics["origin"];
    const Spectrum spectrum =
        spectrumOfScatter(fitting, [&](const OutputBatch& batch) { return batch.features.sub(origin); });
    // Axes that span the images themselves would leave them no residual.
    const std::int64_t rank =
        fitting.isFold() ? sharedFit(fitting.whole())["principal_axes"].size(1)
                         : std::min({usualRank(fitting.width()), fitting.count() / 4, spectrum.rank() - 1});
    if (rank < 1) {
        throw InputError("The features of the images to fit on vary in too few directions.");
    }
    statistics.set("principal_axes", spectrum.leading(rank).vectors);
    statistics.addNote(std::format("The subspace has {} of the {} dimensions.", rank, fitting.width()));
    return statistics;
}

const Statistics& sharedFit(const Fitting& fitting) {
    return fitting.shared("subspace", fitAnew);
}

} // namespace

void fitSubspace(const Fitting& fitting, Statistics& statistics) {
    statistics.include(sharedFit(fitting));
}

at::Tensor residualLengths(const Statistics& statistics, const OutputBatch& batch) {
    const at::Tensor& axes = statistics["principal_axes"];
    const at::Tensor centred = batch.features.sub(statistics["origin"]);
    return lengths(centred.sub(centred.mm(axes).mm(axes.t())));
}

} // namespace oodscope
