#include "score/fitted_score.h"

#include "core/error.h"
#include "score/batch.h"
#include "score/statistics.h"

#include <algorithm>
#include <cmath>

namespace oodscope {

FittedScore::FittedScore(const ScoreMethod& method, ScoreSettings settings, const Statistics& statistics,
                         HeldOutValues heldOut)
    : method_(&method), settings_(std::move(settings)), statistics_(std::make_shared<Statistics>(statistics)),
      state_(std::make_shared<FittedState>(statistics.state())), heldOut_(std::move(heldOut)) {}

const std::string& FittedScore::note() const {
    return statistics_->note();
}

std::vector<double> FittedScore::valuesFor(const OutputRows& images, const std::stop_token& stop) const {
    std::vector<double> values(images.rows.size());
    OutputRows unseen{images.layout};
    std::vector<std::size_t> places;
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (const auto found = heldOut_.find(images.rows[index].content); found != heldOut_.end()) {
            values[index] = found->second;
        } else {
            unseen.rows.push_back(images.rows[index]);
            places.push_back(index);
        }
    }
    auto place = places.begin();
    forEachBatch(unseen, stop, [&](const OutputBatch& batch) {
        const FittedSteps& steps = method_->fitted;
        const at::Tensor measures = steps.measure(*statistics_, batch, settings_);
        const at::Tensor scores = steps.combine != nullptr ? steps.combine(*statistics_, measures) : measures;
        for (const double score : valuesOf(scores.reshape({batch.logits.size(0)}))) {
            values[*place++] = score;
        }
    });
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
        throw InputError("It has no finite value for some of these images.");
    }
    return values;
}

} // namespace oodscope
