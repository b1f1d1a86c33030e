#include "audit/projection.h"

#include "audit/point_tensor.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/linalg_eigh.h>
#include <ATen/ops/linalg_qr.h>
#include <ATen/ops/randn.h>

namespace oodscope {

std::vector<float> principalComponents(const Points& points, std::size_t axes, const JobControl& control) {
    constexpr std::size_t sampled = 8192;
    constexpr std::int64_t spareAxes = 8;
    constexpr int powerSteps = 4;
    at::Tensor sample = blockOf(points.sample(sampled), 0, sampled);
    const at::Tensor centre = sample.mean(0);
    sample.sub_(centre);

    // Subspace iteration, whose cost grows with the width and not with its cube.
    const std::int64_t kept = std::min(static_cast<std::int64_t>(axes), sample.size(1));
    at::Tensor basis = at::randn({sample.size(1), std::min(kept + spareAxes, sample.size(1))},
                                 at::detail::createCPUGenerator(0));
    for (int step = 0; step < powerSteps; ++step) {
        throwIfStopped(control.stop);
        basis = std::get<0>(at::linalg_qr(sample.t().mm(sample.mm(basis))));
    }
    const at::Tensor inBasis = sample.mm(basis);
    basis = basis.mm(std::get<1>(at::linalg_eigh(inBasis.t().mm(inBasis))).flip(1).slice(1, 0, kept));

    std::vector<float> components(points.size() * axes);
    for (std::size_t first = 0; first < points.size(); first += pointsPerBlock) {
        control.reach(first, points.size());
        const at::Tensor block = blockOf(points, first, pointsPerBlock).sub_(centre).mm(basis);
        at::from_blob(&components[first * axes], {block.size(0), static_cast<std::int64_t>(axes)})
            .slice(1, 0, kept)
            .copy_(block);
    }
    return components;
}

} // namespace oodscope
