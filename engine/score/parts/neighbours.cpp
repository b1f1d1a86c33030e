#include "score/parts/neighbours.h"

#include "core/error.h"
#include "score/search_device.h"

#include <algorithm>
#include <format>

namespace oodscope {

void fitNeighbours(const Fitting& fitting, std::int64_t chosen, Statistics& statistics) {
    const std::int64_t images = fitting.whole().count();

    const std::int64_t k = chosen > 0 ? chosen : std::clamp<std::int64_t>(images / 100, 1, 50);
    if (k > images / 2) {
        throw InputError(std::format("With {} images to fit on, k can be at most {}.", images, images / 2));
    }
    statistics.set("k", static_cast<double>(k));
    statistics.set("bank", fitting.map([](const OutputBatch& batch) {
        return unitRows(batch.features).to(at::kFloat);
    }));
    statistics.addNote(std::format("k is {}.", k));
}

at::Tensor neighbourDistances(const Statistics& statistics, const OutputBatch& batch) {
    const at::Tensor& bank = statistics["bank"];
    const at::Tensor unit = unitRows(batch.features);
    // The search is in fp32 for speed, and the distance that it finds is then measured in double.
    const auto k = static_cast<std::int64_t>(statistics.number("k"));
    const at::Tensor neighbour = SearchDevice::kthNearest(bank, unit.to(at::kFloat), k);
    return unit.sub(bank.index_select(0, neighbour)).square().sum(1);
}

} // namespace oodscope
