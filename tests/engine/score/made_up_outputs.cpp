#include "tests/engine/score/made_up_outputs.h"

#include "score/linear_layer.h"

#include <numeric>

namespace oodscope::test {

MadeUpOutputs::MadeUpOutputs(const std::vector<double>& weight, const std::vector<double>& bias)
    : layout_{bias.size(), weight.size() / bias.size()}, weight_(weight), bias_(bias) {}

MadeUpOutputs::MadeUpOutputs(std::size_t classes, std::size_t features, unsigned seed)
    : layout_{classes, features}, weight_(classes * features), bias_(classes, 1), centres_(weight_.size()),
      random_(seed) {
    std::ranges::generate(centres_, [&] { return std::uniform_real_distribution(0.0, 2.0)(random_); });
    std::ranges::transform(centres_, weight_.begin(),
                           [&](double centre) { return (centre - 1) * 12 / static_cast<double>(features); });
}

OutputRow MadeUpOutputs::add(const std::vector<double>& row, std::int32_t label) {
    return {rows_.emplace_back(row.begin(), row.end()).data(), ContentId{rows_.size()}, label};
}

OutputRow MadeUpOutputs::addFeatures(const std::vector<double>& features, std::int32_t label) {
    std::vector<double> row;
    row.reserve(layout_.rowWidth());
    for (std::size_t k = 0; k < layout_.classes; ++k) {
        row.push_back(
            std::inner_product(features.begin(), features.end(), &weight_[k * layout_.features], bias_[k]));
    }
    row.insert(row.end(), features.begin(), features.end());
    return add(row, label);
}

OutputRows MadeUpOutputs::draw(std::size_t count, double spread) {
    OutputRows drawn{layout_};
    for (std::size_t index = 0; index < count; ++index) {
        const std::size_t label = index % layout_.classes;
        std::vector<double> features(layout_.features);
        for (std::size_t j = 0; j < features.size(); ++j) {
            features[j] = std::abs(centres_[label * features.size() + j] +
                                   std::normal_distribution(0.0, spread)(random_));
        }
        drawn.rows.push_back(addFeatures(features, static_cast<std::int32_t>(label)));
    }
    return drawn;
}

FitOutcome MadeUpOutputs::fit(std::string_view score, OutputRows reference,
                              const ScoreSettings& settings) const {
    FitRequest request{.methods = {scoreRegistry()[indexOfScore(score)]},
                       .reference = std::move(reference),
                       .lastLayer = std::make_shared<Statistics>(lastLayerStatistics(weight_, bias_)),
                       .settings = settings};
    return fitScores(std::move(request)).front();
}

std::vector<std::string_view> scoresOfKind(ScoreKind kind) {
    std::vector<std::string_view> ids;
    for (const ScoreMethod* method : scoreRegistry()) {
        if (method->kind() == kind) {
            ids.push_back(method->id);
        }
    }
    return ids;
}

} // namespace oodscope::test
