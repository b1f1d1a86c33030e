#include "score/slopes.h"

#include <ATen/ops/tensor.h>

#include <algorithm>
#include <cmath>

namespace oodscope {

at::Tensor differentiableScore(const ScoreMethod& method, const at::Tensor& rows, const OutputLayout& layout,
                               const ScoreSettings& settings) {
    const at::Tensor copy = rows.detach().to(at::kFloat).contiguous().clone();
    ScoreInput input;
    std::vector<double> values;
    std::vector<double> slopes;
    values.reserve(static_cast<std::size_t>(copy.size(0)));
    slopes.reserve(static_cast<std::size_t>(copy.numel()));
    for (const at::Tensor& own : copy.unbind()) {
        const std::span row(own.data_ptr<float>(), layout.rowWidth());
        const auto value = [&] {
            input.assign(layout.split(row));
            return method.score(input, settings);
        };
        values.push_back(value());
        for (float& output : row) {
            const float middle = output;
            const float step = 1e-4F * std::max(std::abs(middle), 0.01F);
            const double high = output = middle + step;
            const double above = value();
            const double low = output = middle - step;
            slopes.push_back((above - value()) / (high - low));
            output = middle;
        }
    }
    // The second term is 0, and has those slopes.
    return at::tensor(values, at::kDouble)
        .add(at::tensor(slopes, at::kDouble).view_as(copy).mul(rows.sub(rows.detach())).sum(1));
}

} // namespace oodscope
