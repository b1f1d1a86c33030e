#include "score/fitting.h"

namespace oodscope {

Fitting Fitting::without(std::size_t fold, std::size_t folds) const {
    const std::vector<OutputRow>& all = images_.rows;
    const auto first = all.begin() + static_cast<std::ptrdiff_t>(all.size() * fold / folds);
    const auto last = all.begin() + static_cast<std::ptrdiff_t>(all.size() * (fold + 1) / folds);
    Fitting rest({images_.layout, {all.begin(), first}}, lastLayer_, settings_, stop_);
    rest.images_.rows.insert(rest.images_.rows.end(), last, all.end());
    rest.whole_ = this;
    rest.leftOut_ = std::make_unique<const Fitting>(OutputRows{images_.layout, {first, last}}, lastLayer_,
                                                    settings_, stop_);
    return rest;
}

const Statistics& Fitting::shared(const std::string& name,
                                  const std::function<Statistics(const Fitting&)>& fit) const {
    const auto found = shared_.find(name);
    return found != shared_.end() ? found->second : shared_.emplace(name, fit(*this)).first->second;
}

} // namespace oodscope
