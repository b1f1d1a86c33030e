#include "score/fitting.h"

namespace oodscope {

at::Tensor Fitting::mean(const std::function<at::Tensor(const OutputBatch&)>& compute) const {
    at::Tensor sum;
    forEach([&](const OutputBatch& batch) {
        const at::Tensor part = compute(batch).sum(0);
        sum = sum.defined() ? sum.add_(part) : part;
    });
    return sum.div_(count());
}

const Statistics& Fitting::shared(const std::string& name,
                                  const std::function<Statistics(const Fitting&)>& fit) const {
    const auto found = shared_.find(name);
    return found != shared_.end() ? found->second : shared_.emplace(name, fit(*this)).first->second;
}

} // namespace oodscope
