#include "formats/precision_json.h"

#include <algorithm>
#include <limits>

namespace oodscope {
namespace {

constexpr std::uint64_t mostImages = 1'000'000;

} // namespace

OrderedJson recordOfCheck(const Precision& precision) {
    if (!precision.trial) {
        return {};
    }
    const Agreement& agreement = precision.trial->agreement;
    return {{"calibration_images", precision.trial->calibrationImages},
            {"calibration", precision.trial->calibration},
            {"checked_images", agreement.images},
            {"same_top_class", orNull(agreement.sameTopClass)},
            {"logit_error", orNull(agreement.logitError)},
            {"feature_error", agreement.featureError},
            {"poor", agreement.isPoor()}};
}

PrecisionTrial checkIn(const JsonField& record) {
    PrecisionTrial trial;
    trial.calibrationImages = record["calibration_images"].count(mostImages);
    trial.calibration = record["calibration"].text();
    Agreement& agreement = trial.agreement;
    agreement.images = record["checked_images"].count(mostImages);
    agreement.featureError = record["feature_error"].number();
    if (!record["same_top_class"].json().is_null()) {
        agreement.sameTopClass = record["same_top_class"].count(agreement.images);
        agreement.logitError = record["logit_error"].number();
    }
    return trial;
}

NumberFormat formatIn(const JsonField& name) {
    const auto* found = std::ranges::find(numberFormatNames, name.text());
    if (found == numberFormatNames.end()) {
        throw FileFault("asks for the precision " + inQuotes(name.text()) +
                        ", which this version of oodscope does not have. Update oodscope.");
    }
    return static_cast<NumberFormat>(found - numberFormatNames.begin());
}

Json recordOf(const Precision& precision) {
    Json record{{"format", nameOf(precision.format)}, {"check", Json(recordOfCheck(precision))}};
    if (precision.trial) {
        record["subject"] = precision.trial->subject;
        record["sample"] = precision.trial->sample;
        record["ranges"] = precision.trial->ranges;
    }
    return record;
}

Precision precisionIn(const JsonField& record) {
    Precision precision{formatIn(record["format"])};
    if (precision.isExact() || record["check"].json().is_null()) {
        return precision;
    }
    PrecisionTrial trial = checkIn(record["check"]);
    trial.subject = record["subject"].text();
    for (const Json& key : record["sample"].json()) {
        trial.sample.push_back(JsonField(key, "sample").count(std::numeric_limits<std::uint64_t>::max()));
    }
    constexpr double most = std::numeric_limits<float>::max();
    for (const Json& value : record["ranges"].json()) {
        trial.ranges.push_back(static_cast<float>(JsonField(value, "ranges").number(-most, most)));
    }
    precision.trial = std::make_shared<const PrecisionTrial>(std::move(trial));
    return precision;
}

} // namespace oodscope
