#include "store/exports.h"

#include <nlohmann/json.hpp>

namespace oodscope {
namespace {

using Json = nlohmann::ordered_json;

constexpr int formatVersion = 1;

template <typename Value>
Json orNull(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

Json describeModel(const Snapshot& snapshot) {
    const ModelInfo& model = *snapshot.model;
    const Preprocessing& input = model.preprocessing;
    return {{"name", model.name},
            {"hash", model.hash},
            {"architecture", model.architecture},
            {"head", model.head},
            {"decomposition", nameOf(model.decomposition)},
            {"device", model.device},
            {"precision", "fp32"},
            {"preprocessing",
             {{"origin", nameOf(model.preprocessingOrigin)},
              {"height", input.size.height},
              {"width", input.size.width},
              {"resize", resizeNames.at(static_cast<std::size_t>(input.resize))},
              {"crop", input.crop},
              {"interpolation", interpolationNames.at(static_cast<std::size_t>(input.interpolation))},
              {"mean", input.mean},
              {"std", input.std},
              {"bgr", input.bgr}}},
            {"classes", *snapshot.classNames},
            {"notes", model.notes}};
}

Json describeSet(const SetView& set, const SetVerdicts* verdicts) {
    Json json{{"name", set.name},
              {"role", nameOf(set.role)},
              {"found", set.counts.found},
              {"scored", set.counts.scored},
              {"failed", set.counts.failed},
              {"skipped", set.counts.skipped},
              {"waiting", set.counts.waiting},
              {"flagged", verdicts != nullptr ? Json(verdicts->flagged) : Json()},
              {"flagged_by_chance", verdicts != nullptr ? orNull(verdicts->expectedByChance) : Json()},
              {"labelled", set.calibration ? set.calibration->count : 0}};
    constexpr std::array figures{std::pair{"accuracy", &Calibration::accuracy},
                                 std::pair{"ece", &Calibration::ece},
                                 std::pair{"ece_noise_floor", &Calibration::eceNoiseFloor},
                                 std::pair{"mce", &Calibration::mce},
                                 std::pair{"adaptive_ece", &Calibration::adaptiveEce},
                                 std::pair{"classwise_ece", &Calibration::classwiseEce},
                                 std::pair{"nll", &Calibration::nll},
                                 std::pair{"brier", &Calibration::brier}};
    for (const auto& [key, figure] : figures) {
        json[key] = set.calibration ? Json((*set.calibration).*figure) : Json();
    }
    json["notes"] = set.notes;
    return json;
}

Json describeDetection(const Snapshot& snapshot, const DetectionRow& row) {
    return {{"score", snapshot.scores[row.score].id},
            {"ood_set", snapshot.find(row.outliers)->name},
            {"auroc", row.figures.auroc},
            {"tnr_at_tpr95", row.figures.tnrAtTpr95},
            {"threshold", row.figures.thresholdAtTpr95},
            {"fpr95_ood_positive", row.figures.fpr95OodPositive},
            {"aupr_in", row.figures.auprIn},
            {"aupr_out", row.figures.auprOut}};
}

void listProblems(Json& list, const SetView& set, const std::vector<Problem>& problems) {
    for (const Problem& problem : problems) {
        list.push_back({{"set", set.name}, {"path", problem.path}, {"reason", problem.reason}});
    }
}

} // namespace

void writeJson(std::ostream& stream, const Snapshot& snapshot, const Report& report) {
    const Progress& progress = snapshot.progress;
    Json json{{"version", formatVersion},
              {"complete", progress.done == progress.total},
              {"model", describeModel(snapshot)},
              {"verdict",
               {{"score", snapshot.scores[snapshot.activeScore].id},
                {"threshold", orNull(report.threshold)},
                {"id_kept", report.verdicts ? orNull(report.verdicts->idKept) : Json()}}},
              {"bins", snapshot.bins},
              {"run",
               {{"images", progress.done},
                {"from_cache", progress.fromCache},
                {"seconds_scoring", progress.secondsScoring}}},
              {"sets", Json::array()},
              {"detection", Json::array()},
              {"problems", Json::array()},
              {"skipped", Json::array()}};
    for (std::size_t index = 0; index < snapshot.sets.size(); ++index) {
        const SetView& set = snapshot.sets[index];
        json["sets"].push_back(describeSet(set, report.verdicts ? &report.verdicts->sets[index] : nullptr));
        listProblems(json["problems"], set, *set.failures);
        listProblems(json["skipped"], set, set.images->skipped);
    }
    for (const DetectionRow& row : report.detection) {
        json["detection"].push_back(describeDetection(snapshot, row));
    }
    // JSON cannot hold a file name that is not UTF-8; its stray bytes become U+FFFD.
    stream << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

} // namespace oodscope
