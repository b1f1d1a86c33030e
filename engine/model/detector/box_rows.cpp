#include "model/detector/box_rows.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/zeros_like.h>

#include <limits>

namespace oodscope {
namespace {

/// Some queries, each with a class.
struct Picks {
    at::Tensor queries;
    at::Tensor classes;

    /// From layers × queries × classes to layers × picks.
    at::Tensor from(const at::Tensor& values) const {
        return values.flatten(1).index_select(1, queries.mul(values.size(2)).add(classes));
    }

    at::Tensor logOddsIn(const at::Tensor& logits, BoxClasses kind) const {
        if (kind == BoxClasses::Sigmoid) {
            return from(logits);
        }
        const at::Tensor isOwn = at::arange(logits.size(2), classes.options()).eq(classes.unsqueeze(1));
        return from(logits).sub(logits.index_select(1, queries)
                                    .masked_fill(isOwn, -std::numeric_limits<double>::infinity())
                                    .logsumexp(2));
    }
};

Picks picksIn(const at::Tensor& last, BoxClasses kind, std::int64_t count) {
    const std::int64_t classes = last.size(1);
    if (kind == BoxClasses::Sigmoid) {
        const at::Tensor best =
            last.flatten().argsort(/*stable=*/true, 0, /*descending=*/true).narrow(0, 0, count);
        return {best.floor_divide(classes), best.remainder(classes)};
    }
    const at::Tensor best = last.narrow(1, 0, classes - 1).argmax(1);
    const Picks all{at::arange(count, best.options()), best};
    const at::Tensor order =
        all.logOddsIn(last.unsqueeze(0), kind)[0].argsort(/*stable=*/true, 0, /*descending=*/true);
    return {order, best.index_select(0, order)};
}

} // namespace

Modulation modulate(const at::Tensor& logits, BoxClasses classes) {
    const at::Tensor levelled =
        classes == BoxClasses::Softmax ? logits.sub(logits.mean(2, /*keepdim=*/true)) : logits;
    const at::Tensor last = levelled.select(0, -1);
    const at::Tensor uncertainty =
        logits.size(0) > 1 ? levelled.var(0, /*unbiased=*/true) : at::zeros_like(last);
    return {uncertainty, last.mul(uncertainty.tanh().neg().add(1))};
}

BoxLayout boxLayoutOf(const QueryOutputs& outputs, BoxClasses classes) {
    constexpr std::size_t bestPairs = 100; // As in Deformable DETR, and all that COCO's AP would look at.
    const auto layers = static_cast<std::size_t>(outputs.logits.size(0));
    const auto queries = static_cast<std::size_t>(outputs.logits.size(1));
    const auto logits = static_cast<std::size_t>(outputs.logits.size(2));
    return classes == BoxClasses::Softmax ? BoxLayout{queries, layers, logits - 1}
                                          : BoxLayout{std::min(bestPairs, queries * logits), layers, logits};
}

at::Tensor boxRowOf(const QueryOutputs& outputs, BoxClasses classes) {
    const at::Tensor logits = outputs.logits.to(at::kDouble);
    const Picks picks = picksIn(logits.select(0, -1), classes,
                                static_cast<std::int64_t>(boxLayoutOf(outputs, classes).count));
    const Modulation modulation = modulate(logits, classes);
    const at::Tensor logOdds = picks.logOddsIn(logits, classes);
    const at::Tensor columns =
        at::cat({logOdds.slice(0, -1), outputs.boxes.select(0, -1).index_select(0, picks.queries).t(),
                 picks.classes.unsqueeze(0), picks.from(modulation.uncertainty.unsqueeze(0)),
                 picks.logOddsIn(modulation.logits.unsqueeze(0), classes), logOdds.slice(0, 0, -1)});
    return at::cat({columns.new_zeros(BoxLayout::leadingValues), columns.flatten()}).to(at::kFloat);
}

} // namespace oodscope
