#include "store/box_figures_json.h"

#include "core/few_images.h"
#include "formats/box_json.h"
#include "formats/result_json.h"
#include "store/exports.h"

namespace oodscope {
namespace {

void putEstimate(OrderedJson& json, const std::string& key, const std::optional<Estimate>& estimate) {
    json[key] = estimate ? OrderedJson(estimate->value) : OrderedJson();
    json[key + "_interval"] = estimate && hasInterval(*estimate) ? intervalOf(*estimate) : OrderedJson();
}

OrderedJson describeReliability(const std::optional<BoxReliability>& reliability, bool withBins) {
    OrderedJson json;
    for (const auto& [key, figure] :
         {std::pair{"precision", &BoxReliability::precision},
          std::pair{"confidence", &BoxReliability::meanConfidence}, std::pair{"d_ece", &BoxReliability::dEce},
          std::pair{"d_ece_noise_floor", &BoxReliability::noiseFloor}}) {
        json[key] = reliability ? OrderedJson((*reliability).*figure) : OrderedJson();
    }
    if (!withBins) {
        return json;
    }
    OrderedJson& bins = json["reliability"] = OrderedJson::array();
    for (std::size_t index = 0; reliability && index < reliability->bins.size(); ++index) {
        if (const ReliabilityBin& bin = reliability->bins[index]; bin.count > 0) {
            bins.push_back(
                {{"low", bin.low}, {"high", bin.high}, {"boxes", bin.count}, {"confidence", bin.confidence}});
            putEstimate(bins.back(), "precision", reliability->precisions[index]);
        }
    }
    return json;
}

OrderedJson describeFigures(const BoxFigures& figures, bool withBins) {
    const BoxCounts& counts = figures.counts;
    OrderedJson json{{"kept", counts.kept},
                     {"matched", counts.matched},
                     {"false", counts.mistaken},
                     {"missed", counts.missed}};
    json["recall"] = orNull(counts.recall());
    json.update(describeReliability(figures.own, withBins));
    json["calibrated"] =
        figures.calibrated ? describeReliability(figures.calibrated, withBins) : OrderedJson();
    return json;
}

OrderedJson describeMethod(const BoxMethod& method) {
    OrderedJson json{{"method", method.id}, {"title", method.title}, {"boxes", method.boxes}};
    putEstimate(json, "d_ece", method.dEce);
    json["d_ece_noise_floor"] = method.dEce ? OrderedJson(method.noiseFloor) : OrderedJson();
    putEstimate(json, "change", method.change);
    json["own_boxes"] = method.ownBoxes;
    json["own_d_ece"] = orNull(method.ownDEce);
    putEstimate(json, "ap", method.averagePrecision);
    json["ap50"] = method.averagePrecision ? OrderedJson(method.averagePrecision50) : OrderedJson();
    return json;
}

} // namespace

OrderedJson describeBoxes(const BoxFindings& findings) {
    OrderedJson json = recordOf(findings.inputs->settings);
    json["fitted"] = findings.calibrator ? recordOf(*findings.calibrator) : OrderedJson();
    json["classes"] = findings.inputs->classNames;
    return json;
}

OrderedJson describeBoxes(const BoxFindings& findings, const SetBoxFindings& set) {
    const std::vector<BoxMethod>& methods = set.comparison.methods;
    const BoxMethod baseline = methods.empty() ? BoxMethod() : methods.front();
    OrderedJson boxes = describeFigures(set.figures, true);
    boxes["images_with_no_box"] = set.imagesWithNoBox;
    boxes["methods"] = OrderedJson::array();
    std::ranges::transform(methods, std::back_inserter(boxes["methods"]), describeMethod);
    boxes["classes"] = OrderedJson::array();
    for (const ClassBoxFigures& own : set.classes) {
        OrderedJson& json =
            boxes["classes"].emplace_back(OrderedJson{{"name", findings.inputs->classNames[own.classIndex]}});
        json.update(describeFigures(own, false));
        json["ap"] = orNull(baseline.precisionOf(own.classIndex));
    }
    boxes["notes"] = set.notes;
    std::ranges::copy(set.comparison.notes, std::back_inserter(boxes["notes"]));

    OrderedJson json{{"labelled", set.labelledImages}};
    putEstimate(json, "d_ece", baseline.dEce);
    putEstimate(json, "ap", baseline.averagePrecision);
    json["boxes"] = std::move(boxes);
    return json;
}

void writeJson(std::ostream& stream, const BoxFindings& findings) {
    OrderedJson sets = OrderedJson::array();
    for (const SetBoxFindings& set : findings.sets) {
        sets.emplace_back(OrderedJson{{"name", set.name}}).update(describeBoxes(findings, set));
    }
    stream << indentedText({{"version", exportVersion},
                            {"results", findings.inputs->name},
                            {"boxes", describeBoxes(findings)},
                            {"sets", std::move(sets)}});
}

} // namespace oodscope
