#include "score/batch.h"

#include "core/error.h"
#include "score/slopes.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>

#include <algorithm>

namespace oodscope {

OutputBatch OutputBatch::of(const at::Tensor& rows, const OutputLayout& layout) {
    const auto classes = static_cast<std::int64_t>(layout.classes);
    const auto features = static_cast<std::int64_t>(layout.features);
    const at::Tensor wide = rows.to(at::kDouble);
    return {.logits = wide.narrow(1, 0, classes),
            .features = wide.narrow(1, classes, features),
            .h = wide.narrow(1, classes + features, layout.decomposed ? classes : 0),
            .unknown = wide.slice(1, wide.size(1) - (layout.hasUnknown ? 1 : 0))};
}

void forEachBatch(const OutputRows& images, const std::stop_token& stop,
                  const std::function<void(const OutputBatch&)>& use) {
    constexpr std::size_t batchSize = 512;
    const std::size_t width = images.layout.rowWidth();
    for (std::size_t first = 0; first < images.rows.size(); first += batchSize) {
        throwIfStopped(stop);
        const auto rows =
            std::span(images.rows).subspan(first, std::min(batchSize, images.rows.size() - first));
        const at::Tensor values =
            at::empty({std::ssize(rows), static_cast<std::int64_t>(width)}, at::kDouble);
        const at::Tensor labels = at::empty({std::ssize(rows)}, at::kLong);
        auto* nextValue = values.data_ptr<double>();
        auto* nextLabel = labels.data_ptr<std::int64_t>();
        for (const OutputRow& row : rows) {
            nextValue = std::copy_n(row.values, width, nextValue);
            *nextLabel++ = row.label;
        }
        OutputBatch batch = OutputBatch::of(values, images.layout);
        batch.labels = labels;
        use(batch);
    }
}

at::Tensor mapBatches(const OutputRows& images, const std::stop_token& stop,
                      const std::function<at::Tensor(const OutputBatch&)>& compute) {
    std::vector<at::Tensor> parts;
    forEachBatch(images, stop, [&](const OutputBatch& batch) { parts.push_back(compute(batch)); });
    return at::cat(parts);
}

at::Tensor scoreLogits(const ScoreMethod& method, const at::Tensor& logits, const ScoreSettings& settings) {
    const auto classes = static_cast<std::size_t>(logits.size(1));
    if (logits.requires_grad()) {
        return differentiableScore(method, logits, {.classes = classes}, settings);
    }
    const at::Tensor narrow = logits.to(at::kFloat).contiguous();
    at::Tensor scores = at::empty({logits.size(0)}, at::kDouble);
    const float* row = narrow.const_data_ptr<float>();
    ScoreInput input;
    for (double& score : std::span(scores.data_ptr<double>(), static_cast<std::size_t>(scores.numel()))) {
        input.assign({.logits = {row, classes}});
        score = method.score(input, settings);
        row += classes;
    }
    return scores;
}

at::Tensor lengths(const at::Tensor& rows) {
    return rows.norm(2, 1);
}

at::Tensor unitRows(const at::Tensor& rows) {
    return rows.div(lengths(rows).clamp_min(smallestLength).unsqueeze(1));
}

std::vector<double> valuesOf(const at::Tensor& vector) {
    const at::Tensor dense = vector.contiguous();
    return {dense.const_data_ptr<double>(), dense.const_data_ptr<double>() + dense.numel()};
}

} // namespace oodscope
