#include "formats/precision_json.h"
#include "formats/result_json.h"
#include "store/box_figures_json.h"
#include "store/exports.h"
#include "store/head_json.h"
#include "store/review_json.h"

namespace oodscope {
namespace {

OrderedJson describeModel(const Snapshot& snapshot) {
    const ModelInfo& model = *snapshot.model;
    const Preprocessing& input = model.preprocessing;
    return {{"name", model.name},
            {"hash", model.hash},
            {"architecture", model.architecture},
            {"head", model.head},
            {"decomposition", nameOf(model.decomposition)},
            {"device", model.device},
            {"precision", nameOf(model.precision.format)},
            {"precision_check", recordOfCheck(model.precision)},
            {"preprocessing",
             {{"origin", nameOf(model.preprocessingOrigin)},
              {"check", model.preprocessingCheck},
              {"height", input.size.height},
              {"width", input.size.width},
              {"resize", resizeNames.at(static_cast<std::size_t>(input.resize))},
              {"crop", input.crop},
              {"interpolation", interpolationNames.at(static_cast<std::size_t>(input.interpolation))},
              {"mean", input.mean},
              {"std", input.std},
              {"bgr", input.bgr},
              {"box_classes",
               input.boxClasses ? OrderedJson(boxClassesNames.at(static_cast<std::size_t>(*input.boxClasses)))
                                : OrderedJson()}}},
            {"classes", *snapshot.classNames},
            {"notes", model.notes}};
}

/// With none, every figure is null.
OrderedJson describeReliability(const Reliability* reliability) {
    constexpr std::array figures{std::pair{"accuracy", &Calibration::accuracy},
                                 std::pair{"ece", &Calibration::ece},
                                 std::pair{"ece_noise_floor", &Calibration::eceNoiseFloor},
                                 std::pair{"mce", &Calibration::mce},
                                 std::pair{"adaptive_ece", &Calibration::adaptiveEce},
                                 std::pair{"classwise_ece", &Calibration::classwiseEce},
                                 std::pair{"nll", &Calibration::nll},
                                 std::pair{"brier", &Calibration::brier}};
    const bool known = reliability != nullptr;
    OrderedJson json;
    for (const auto& [key, figure] : figures) {
        json[key] = known ? OrderedJson(reliability->figures.*figure) : OrderedJson();
    }
    json["adaptive_ece_noise_floor"] = known ? OrderedJson(reliability->adaptiveNoiseFloor) : OrderedJson();
    json["classwise_ece_noise_floor"] = known ? OrderedJson(reliability->classwiseNoiseFloor) : OrderedJson();
    OrderedJson& bins = json["reliability"] = OrderedJson::array();
    for (std::size_t index = 0; known && index < reliability->accuracies.size(); ++index) {
        const ReliabilityBin& bin = reliability->figures.bins[index];
        if (const auto& accuracy = reliability->accuracies[index]) {
            bins.push_back({{"low", bin.low},
                            {"high", bin.high},
                            {"images", bin.count},
                            {"confidence", bin.confidence},
                            {"accuracy", bin.accuracy},
                            {"accuracy_interval", intervalOf(*accuracy)}});
        }
    }
    return json;
}

OrderedJson describeSet(const SetView& set, const SetFindings& findings, const BoxFindings* boxes) {
    const auto& [verdicts, heldOut, isRejectedFarMore, calibration, folders] = findings;
    OrderedJson json = recordOf(set);
    json["flagged"] = verdicts ? OrderedJson(verdicts->flagged) : OrderedJson();
    json["flagged_by_chance"] = verdicts ? orNull(verdicts->expectedByChance) : OrderedJson();
    json["rejected_far_more_than_id"] = orNull(isRejectedFarMore);
    json["held_out"] = recordOf(heldOut);
    json["labelled"] = calibration ? calibration->before.figures.count : 0;
    if (boxes == nullptr) {
        json.update(describeReliability(calibration ? &calibration->before : nullptr));
    } else if (const SetBoxFindings* own = boxes->find(set.id)) {
        json.update(describeBoxes(*boxes, *own));
    }
    json["at_temperature"] = nullptr;
    if (calibration && calibration->after) {
        json["at_temperature"] = describeReliability(&*calibration->after);
        json["at_temperature"]["cross_fitted"] = calibration->isCrossFitted;
    }
    json["calibration_notes"] = calibration ? calibration->notes : std::vector<std::string>();
    json["folders"] = OrderedJson::array();
    for (const FolderGroup& group : folders) {
        json["folders"].push_back({{"name", group.name},
                                   {"scored", group.scored},
                                   {"flagged", verdicts ? OrderedJson(group.flagged) : OrderedJson()}});
    }
    json["notes"] = set.notes;
    return json;
}

OrderedJson describeDetection(const Snapshot& snapshot, std::span<const ScoreAgainstSet> rows) {
    constexpr std::array figures{std::pair{"auroc", &DetectionEstimates::auroc},
                                 std::pair{"tnr_at_tpr95", &DetectionEstimates::tnrAtTpr95},
                                 std::pair{"fpr95_ood_positive", &DetectionEstimates::fpr95OodPositive},
                                 std::pair{"aupr_in", &DetectionEstimates::auprIn},
                                 std::pair{"aupr_out", &DetectionEstimates::auprOut}};
    OrderedJson list = OrderedJson::array();
    for (const ScoreAgainstSet& row : rows) {
        OrderedJson json{{"score", snapshot.scores[row.score].id},
                         {"ood_set", snapshot.find(row.outliers)->name},
                         {"threshold", row.thresholdAtTpr95}};
        for (const auto& [key, figure] : figures) {
            json[key] = (row.figures.*figure).value;
            json[std::string(key) + "_interval"] = intervalOf(row.figures.*figure);
        }
        list.push_back(std::move(json));
    }
    return list;
}

OrderedJson describeVerdict(const Findings& findings) {
    const Snapshot& snapshot = *findings.snapshot;
    return {{"score", snapshot.scores[snapshot.activeScore].id},
            {"threshold", orNull(findings.threshold)},
            {"id_kept", orNull(findings.idKept)},
            {"id_held_out", recordOf(findings.idHeldOut)},
            {"goal", findings.goal ? recordOf(*findings.goal) : OrderedJson()},
            {"remark", findings.remark},
            {"threshold_file", snapshot.rule ? OrderedJson(snapshot.rule->name) : OrderedJson()}};
}

OrderedJson describePick(const Snapshot& snapshot, const PickedScore& picked) {
    return {{"score", snapshot.scores[picked.score].id},
            {"candidates", picked.candidates},
            {"other_half", describeDetection(snapshot, picked.otherHalf)}};
}

OrderedJson describeOverlaps(const Findings& findings) {
    OrderedJson list = OrderedJson::array();
    for (const SetOverlap& overlap : findings.overlaps) {
        list.push_back({{"set", findings.snapshot->find(overlap.set)->name},
                        {"other_set", findings.snapshot->find(overlap.other)->name},
                        {"images", overlap.images},
                        {"example", overlap.example},
                        {"twin", overlap.twin}});
    }
    return list;
}

OrderedJson describeOffer(const Snapshot& snapshot, const std::optional<LabelOffer>& offer) {
    if (!offer) {
        return nullptr;
    }
    OrderedJson classes = OrderedJson::object();
    for (const auto& [label, index] : offer->classOfLabel) {
        classes[label] = index;
    }
    return {{"set", snapshot.find(offer->set)->name}, {"accuracy", offer->accuracy}, {"classes", classes}};
}

void listProblems(OrderedJson& list, const SetView& set, const std::vector<Problem>& problems) {
    for (const Problem& problem : problems) {
        list.push_back({{"set", set.name}, {"path", problem.path}, {"reason", problem.reason}});
    }
}

bool isComplete(const Snapshot& snapshot) {
    return snapshot.progress.done == snapshot.progress.total &&
           snapshot.activeScore == snapshot.chosenScore &&
           !snapshot.scores[snapshot.activeScore].isProvisional;
}

OrderedJson documentOf(const Findings& findings) {
    const Snapshot& snapshot = *findings.snapshot;
    OrderedJson json{
        {"version", exportVersion},
        {"complete", isComplete(snapshot)},
        {"overlaps", describeOverlaps(findings)},
        {"model", describeModel(snapshot)},
        {"verdict", describeVerdict(findings)},
        {"scores", OrderedJson::array()},
        {"unavailable_scores", OrderedJson::object()},
        {"temperature", {{"value", snapshot.temperature.value}, {"fitted", snapshot.temperature.isFitted}}},
        {"bins", snapshot.bins},
        {"binning", nameOf(findings.binning)},
        {"run",
         {{"images", snapshot.progress.done},
          {"from_cache", snapshot.progress.fromCache},
          {"seconds_scoring", snapshot.progress.secondsScoring}}},
        {"sets", OrderedJson::array()},
        {"label_file", snapshot.labelFile.empty() ? OrderedJson() : OrderedJson(snapshot.labelFile)},
        {"label_offer", describeOffer(snapshot, snapshot.labelOffer)},
        {"accepted_mapping", describeOffer(snapshot, findings.acceptedOffer)},
        {"detection", describeDetection(snapshot, findings.detection)},
        {"open_set", describeOpenSet(findings)},
        {"head", describeHead(findings)},
        {"boxes", findings.boxes ? describeBoxes(*findings.boxes) : OrderedJson()},
        {"picked", findings.picked ? describePick(snapshot, *findings.picked) : OrderedJson()},
        {"issues", findings.review ? describeIssues(*findings.review) : OrderedJson()},
        {"marks", findings.review ? describeMarks(*findings.review) : OrderedJson::array()},
        {"problems", OrderedJson::array()},
        {"skipped", OrderedJson::array()},
        {"against", findings.against ? documentOf(*findings.against) : OrderedJson()}};
    for (const std::size_t score : findings.scores) {
        json["scores"].push_back(recordOf(snapshot.scores[score], snapshot.scoreSettings));
    }
    for (const std::size_t score : findings.unavailable) {
        json["unavailable_scores"][snapshot.scores[score].id] = snapshot.scores[score].unavailable;
    }
    for (std::size_t index = 0; index < snapshot.sets.size(); ++index) {
        const SetView& set = snapshot.sets[index];
        json["sets"].push_back(describeSet(set, findings.sets[index], findings.boxes.get()));
        listProblems(json["problems"], set, *set.failures);
        listProblems(json["skipped"], set, set.images->skipped);
    }
    return json;
}

} // namespace

void writeJson(std::ostream& stream, const Findings& findings) {
    stream << indentedText(documentOf(findings));
}

} // namespace oodscope
