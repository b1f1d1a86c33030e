#include "train/box_losses.h"

#include "train/assignment.h"

#include <ATen/ops/one_hot.h>
#include <ATen/ops/tensor.h>

namespace oodscope {
namespace {

// DETR's weights, in the matching as in the loss.
constexpr double distanceWeight = 5;
constexpr double overlapWeight = 2;
constexpr double noObjectWeight = 0.1;

/// What two boxes cost: their L1 distance, and 1 less their generalised IoU. The shapes broadcast.
at::Tensor boxCost(const at::Tensor& one, const at::Tensor& other) {
    const auto corner = [](const at::Tensor& box, double side) {
        return box.narrow(-1, 0, 2).add(box.narrow(-1, 2, 2), side / 2);
    };
    const auto areaOf = [](const at::Tensor& sides) { return sides.select(-1, 0).mul(sides.select(-1, 1)); };
    const at::Tensor shared = areaOf(corner(one, 1)
                                         .minimum(corner(other, 1))
                                         .sub(corner(one, -1).maximum(corner(other, -1)))
                                         .clamp_min(0));
    const at::Tensor hull =
        areaOf(corner(one, 1).maximum(corner(other, 1)).sub(corner(one, -1).minimum(corner(other, -1))));
    const at::Tensor joined = areaOf(one.narrow(-1, 2, 2)).add(areaOf(other.narrow(-1, 2, 2))).sub(shared);
    const at::Tensor overlap = shared.div(joined).sub(hull.sub(joined).div(hull));
    return one.sub(other).abs().sum(-1).mul(distanceWeight).add(overlap.neg().add(1), overlapWeight);
}

/// Rows are queries, and columns objects.
Assignment match(const at::Tensor& logits, const at::Tensor& boxes, const BoxTargets& targets) {
    const at::Tensor costs = boxCost(boxes.detach().unsqueeze(1), targets.boxes.unsqueeze(0))
                                 .sub(logits.detach().softmax(1).index_select(1, targets.classes))
                                 .nan_to_num(0, 0, 0) // The loss is then NaN, which ends the training.
                                 .to(at::kCPU, at::kDouble)
                                 .contiguous();
    return assignCheapest({costs.const_data_ptr<double>(), static_cast<std::size_t>(costs.numel())},
                          costs.size(0), costs.size(1));
}

} // namespace

at::Tensor mixingLoss(const at::Tensor& matchedLogits, const at::Tensor& classes) {
    constexpr double ownShare = 0.9;
    const at::Tensor mixed = matchedLogits.mul(ownShare).add(matchedLogits.mean(0), 1 - ownShare);
    const at::Tensor own = at::one_hot(classes, matchedLogits.size(1)).to(matchedLogits.dtype());
    const at::Tensor present = own.amax(0);
    const double others = present.sum().item<double>() - 1;
    const at::Tensor target =
        others > 0 ? own.mul(ownShare).add(present.sub(own), (1 - ownShare) / others) : own;
    return target.mul(mixed.log_softmax(1)).sum().neg();
}

BoxLoss boxLossOf(std::span<const QueryOutputs> outputs, std::span<const BoxTargets> targets,
                  const Recipe& recipe) {
    at::Tensor classSum = outputs.front().logits.new_zeros({});
    at::Tensor objectSum = classSum;
    double classWeight = 0; // Of one layer, like the next two.
    double objects = 0;
    double right = 0;
    for (std::size_t image = 0; image < outputs.size(); ++image) {
        const auto& [allLogits, allBoxes] = outputs[image];
        const std::int64_t noObject = allLogits.size(2) - 1;
        for (std::int64_t layer = 0; layer < allLogits.size(0); ++layer) {
            const bool isLast = layer + 1 == allLogits.size(0);
            const at::Tensor logits = isLast && recipe.modulation > 0
                                          ? modulate(allLogits, BoxClasses::Softmax).logits
                                          : allLogits[layer];
            const Assignment pairs = match(logits, allBoxes[layer], targets[image]);
            const at::Tensor queries = at::tensor(pairs.rows, targets[image].classes.options());
            const at::Tensor taken = at::tensor(pairs.columns, targets[image].classes.options());
            const at::Tensor classes = targets[image].classes.index_select(0, taken);

            const at::Tensor wanted =
                classes.new_full({logits.size(0)}, noObject).index_copy(0, queries, classes);
            const at::Tensor weights =
                logits.new_full({logits.size(0)}, noObjectWeight).index_fill(0, queries, 1);
            classSum =
                classSum.sub(logits.log_softmax(1).gather(1, wanted.unsqueeze(1)).flatten().dot(weights));
            objectSum = objectSum.add(
                boxCost(allBoxes[layer].index_select(0, queries), targets[image].boxes.index_select(0, taken))
                    .sum());
            if (!isLast) {
                continue;
            }
            classWeight += weights.sum().item<double>();
            objects += static_cast<double>(queries.numel());
            right += allLogits[layer].index_select(0, queries).argmax(1).eq(classes).sum().item<double>();
            if (recipe.logitMixing > 0 && queries.numel() > 0) {
                objectSum =
                    objectSum.add(mixingLoss(logits.index_select(0, queries), classes), recipe.logitMixing);
            }
        }
    }
    return {classSum.div(classWeight).add(objectSum.div(std::max(objects, 1.0))), right};
}

} // namespace oodscope
