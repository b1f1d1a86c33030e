#include "formats/box_json.h"

#include "core/snapshot.h"

namespace oodscope {
namespace {

CalibratorKind kindIn(const JsonField& field) {
    const auto* found = std::ranges::find(calibratorNames, field.text());
    if (found == calibratorNames.end()) {
        throw field.isNot("a calibrator that this version of oodscope has");
    }
    return static_cast<CalibratorKind>(found - calibratorNames.begin());
}

std::vector<double> risingIn(const JsonField& field) {
    const Json& list = field.json();
    if (list.is_array() && std::ranges::all_of(list, &Json::is_number)) {
        auto values = list.get<std::vector<double>>();
        if (values.size() >= 2 && values.front() == 0 && values.back() == 1 &&
            std::ranges::adjacent_find(values, std::greater_equal{}) == values.end()) {
            return values;
        }
    }
    throw field.isNot("a list that rises from 0 to 1");
}

} // namespace

OrderedJson recordOf(const BoxSettings& settings) {
    return {{"least_score", settings.leastScore},
            {"iou", settings.leastIou},
            {"bins", settings.bins},
            {"calibrator", nameOf(settings.calibrator)}};
}

BoxSettings boxSettingsIn(const JsonField& record) {
    return {record["least_score"].number(0, 1), record["iou"].number(0.01, 1),
            static_cast<int>(record["bins"].number(1, Snapshot::mostBins)), kindIn(record["calibrator"])};
}

OrderedJson recordOf(const BoxCalibrator& calibrator) {
    OrderedJson record{{"kind", nameOf(calibrator.kind)}};
    if (calibrator.kind == CalibratorKind::Isotonic) {
        record["scores"] = calibrator.scores;
        record["confidences"] = calibrator.confidences;
    } else if (calibrator.kind != CalibratorKind::None) {
        record["slope"] = calibrator.slope;
        record["bias"] = calibrator.bias;
    }
    return record;
}

BoxCalibrator calibratorIn(const JsonField& record) {
    BoxCalibrator calibrator{.kind = kindIn(record["kind"])};
    if (calibrator.kind == CalibratorKind::Isotonic) {
        calibrator.scores = risingIn(record["scores"]);
        calibrator.confidences = risingIn(record["confidences"]);
        if (calibrator.scores.size() != calibrator.confidences.size()) {
            throw record["confidences"].isNot("as long as its scores");
        }
    } else if (calibrator.kind != CalibratorKind::None) {
        calibrator.slope = record["slope"].number(1e-6, 1e6);
        calibrator.bias = record["bias"].number();
    }
    return calibrator;
}

} // namespace oodscope
