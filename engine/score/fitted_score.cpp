#include "score/fitted_score.h"

#include "core/error.h"
#include "score/batch.h"
#include "score/statistics.h"

#include <ATen/ops/tensor.h>

#include <algorithm>
#include <cmath>

namespace oodscope {

namespace {

/// A row for each image: the high and low halves of its content, which doubles hold exactly, and its value.
constexpr const char* heldOutName = "held_out";
constexpr std::int64_t heldOutColumns = 3;

at::Tensor tableOf(const FittedScore::HeldOutValues& heldOut) {
    std::vector<double> cells;
    for (const auto& [content, value] : std::map(heldOut.begin(), heldOut.end())) {
        const auto bits = static_cast<std::uint64_t>(content);
        cells.insert(cells.end(),
                     {static_cast<double>(bits >> 32), static_cast<double>(bits & 0xFFFFFFFF), value});
    }
    return at::tensor(cells, at::kDouble).view({-1, heldOutColumns});
}

FittedScore::HeldOutValues valuesIn(const at::Tensor& table) {
    const std::vector<double> cells = valuesOf(table.view({-1, heldOutColumns}).flatten());
    const auto half = [](double cell) {
        return cell >= 0 && cell <= UINT32_MAX ? static_cast<std::uint64_t>(cell) : 0;
    };
    FittedScore::HeldOutValues heldOut;
    for (auto row = cells.begin(); row != cells.end(); row += heldOutColumns) {
        heldOut.emplace(ContentId{half(row[0]) << 32 | half(row[1])}, row[2]);
    }
    return heldOut;
}

} // namespace

FittedScore::FittedScore(const ScoreMethod& method, ScoreSettings settings, const Statistics& statistics,
                         HeldOutValues heldOut)
    : method_(&method), settings_(std::move(settings)), heldOut_(std::move(heldOut)) {
    const auto own = std::make_shared<Statistics>(statistics);
    if (!heldOut_.empty()) {
        own->set(heldOutName, tableOf(heldOut_));
    } else if (own->has(heldOutName)) {
        heldOut_ = valuesIn((*own)[heldOutName]);
    }
    statistics_ = own;
    state_ = std::make_shared<const FittedState>(own->state());
}

const std::string& FittedScore::note() const {
    return statistics_->note();
}

std::vector<double> FittedScore::valuesFor(const OutputRows& images, const std::stop_token& stop,
                                           Fitted fitted) const {
    std::vector<double> values(images.rows.size());
    OutputRows unseen{images.layout};
    std::vector<std::size_t> places;
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (const auto found = heldOut_.find(images.rows[index].content);
            found != heldOut_.end() && fitted == Fitted::HeldOut) {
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
