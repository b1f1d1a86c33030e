#include "store/corruption_exports.h"

#include "formats/precision_json.h"

namespace oodscope {
namespace {

constexpr int formatVersion = 1;

OrderedJson listOf(const std::vector<Problem>& problems) {
    OrderedJson list = OrderedJson::array();
    for (const Problem& problem : problems) {
        list.push_back({{"path", problem.path}, {"reason", problem.reason}});
    }
    return list;
}

OrderedJson bySetName(const Snapshot& snapshot, const std::map<SetId, double>& values) {
    OrderedJson named = OrderedJson::object();
    for (const auto& [set, value] : values) {
        named[snapshot.find(set)->name] = value;
    }
    return named;
}

OrderedJson recordOf(const Snapshot& snapshot, const ShiftFigures& figures, const OrderedJson& severity) {
    const std::string right = snapshot.boxes ? "precision" : "accuracy";
    const std::string error = snapshot.boxes ? "d_ece" : "ece";
    OrderedJson record{{"severity", severity},
                       {right, orNull(figures.accuracy)},
                       {"confidence", orNull(figures.confidence)},
                       {error, orNull(figures.ece)},
                       {error + "_noise_floor", orNull(figures.eceNoiseFloor)},
                       {"rejected", orNull(figures.rejected)},
                       {"accepted_" + right, orNull(figures.acceptedAccuracy)},
                       {"auroc", bySetName(snapshot, figures.aurocs)}};
    if (snapshot.boxes) {
        record["boxes"] = static_cast<std::size_t>(figures.keptBoxes.value_or(0));
        record["ap"] = orNull(figures.averagePrecision);
    }
    return record;
}

OrderedJson listOf(const Snapshot& snapshot, const ShiftFindings::BySeverity& severities) {
    OrderedJson list = OrderedJson::array();
    for (const ShiftFigures& figures : severities) {
        list.push_back(recordOf(snapshot, figures, list.size()));
    }
    return list;
}

} // namespace

void writeJson(std::ostream& stream, const CorruptedCopy& copy) {
    OrderedJson images = OrderedJson::array();
    for (const auto& [source, path, corruption] : copy.images) {
        images.push_back({{"source", source},
                          {"path", path},
                          {"kind", nameOf(corruption.kind)},
                          {"severity", corruption.severity}});
    }
    stream << indentedText({{"version", formatVersion},
                            {"seed", copy.seed},
                            {"images", std::move(images)},
                            {"problems", listOf(copy.failed)},
                            {"skipped", listOf(copy.skipped)}});
}

void writeJson(std::ostream& stream, const ShiftFindings& findings) {
    const Snapshot& snapshot = *findings.snapshot;
    OrderedJson kinds = OrderedJson::object();
    for (const auto& [kind, severities] : findings.kinds) {
        kinds[std::string(nameOf(kind))] = listOf(snapshot, severities);
    }
    stream << indentedText(
        {{"version", formatVersion},
         {"model", snapshot.model->name},
         {"precision", nameOf(snapshot.model->precision.format)},
         {"precision_check", recordOfCheck(snapshot.model->precision)},
         {"set", snapshot.find(findings.set)->name},
         {"images", findings.images},
         {"seed", findings.seed},
         {"score", snapshot.scores[snapshot.activeScore].id},
         {"threshold", orNull(findings.threshold)},
         {"outliers_rejected", bySetName(snapshot, findings.outliersRejected)},
         {"mean", listOf(snapshot, findings.mean)},
         {"kinds", std::move(kinds)},
         {"mixed", findings.mixed ? recordOf(snapshot, *findings.mixed, "random") : OrderedJson()},
         {"notes", findings.notes}});
}

} // namespace oodscope
