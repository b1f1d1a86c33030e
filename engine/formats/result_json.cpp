#include "formats/result_json.h"

#include "core/set_origin_name.h"

namespace oodscope {
namespace {

struct GoalRecord {
    OrderedJson operator()(KeepShare goal) const { return {{"kind", "keep"}, {"share", goal.share}}; }
    OrderedJson operator()(KeepConfidently goal) const {
        return {{"kind", "keep_confidently"}, {"share", goal.share}};
    }
    OrderedJson operator()(CapError goal) const { return {{"kind", "max_error"}, {"error", goal.error}}; }
    OrderedJson operator()(LeastCost goal) const {
        return {{"kind", "least_cost"},
                {"outlier_rate", goal.outlierRate},
                {"outlier_cost", goal.acceptedOutlierCost}};
    }
    OrderedJson operator()(FixedCut /*goal*/) const { return {{"kind", "fixed"}}; }
};

} // namespace

OrderedJson recordOf(const ThresholdGoal& goal) {
    return std::visit(GoalRecord{}, goal);
}

OrderedJson recordOf(const std::optional<RecordedRate>& rate) {
    if (!rate) {
        return nullptr;
    }
    return {{"basis", rate->basis},
            {"images", rate->images},
            {"rejected", rate->rejected},
            {"rejected_share", rate->rejectedShare.value},
            {"rejected_share_interval", intervalOf(rate->rejectedShare)}};
}

OrderedJson recordOf(const SetView& set) {
    return {{"name", set.name},
            {"role", nameOf(set.role)},
            {"origin", nameOf(set.origin)},
            {"found", set.counts.found},
            {"scored", set.counts.scored},
            {"failed", set.counts.failed},
            {"skipped", set.counts.skipped},
            {"waiting", set.counts.waiting}};
}

OrderedJson recordOf(const ScoreInfo& score, const ScoreSettings& settings) {
    OrderedJson parameters = OrderedJson::object();
    for (const ScoreParameter& parameter : scoreParameters) {
        if (std::ranges::find(score.parameters, parameter.key) != score.parameters.end()) {
            const double value = settings.*parameter.value;
            parameters[std::string(parameter.key)] =
                parameter.isWhole ? OrderedJson(static_cast<std::int64_t>(value)) : OrderedJson(value);
        }
    }
    if (score.kind == ScoreKind::Pooled) {
        parameters["rtl_base"] = settings.rtlBase;
    }
    return {{"id", score.id}, {"parameters", parameters}, {"note", score.note}};
}

} // namespace oodscope
