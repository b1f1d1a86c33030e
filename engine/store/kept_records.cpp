#include "store/kept_records.h"

#include "formats/json.h"
#include "store/kept_array.h"

namespace oodscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Digest, high, low)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReliabilityBin, low, high, count, confidence, accuracy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calibration, count, accuracy, meanConfidence, ece, eceNoiseFloor, mce,
                                   adaptiveEce, classwiseEce, nll, brier, bins)

namespace {

void keepRecord(Digest key, const Json& record) {
    std::string text = compactText(record);
    text.append(sizeof(float) - text.size() % sizeof(float), ' ');
    keepBytes(key, std::as_bytes(std::span(text)));
}

template <typename Value>
std::optional<Value> findRecord(Digest key, std::optional<Value> (*read)(const Json&)) {
    const auto kept = findKept(key);
    try {
        return kept ? read(Json::parse(std::string_view(reinterpret_cast<const char*>(kept->values.data()),
                                                        kept->values.size_bytes())))
                    : std::nullopt;
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

std::optional<KeptFit> fitIn(const Json& record) {
    KeptFit fit;
    record.at("note").get_to(fit.note);
    for (const auto& [name, entry] : record.at("arrays").items()) {
        const auto kept = findKept(entry.at("key").get<Digest>());
        if (!kept) {
            return std::nullopt;
        }
        FittedArray& array = fit.state[name];
        entry.at("type").get_to(array.type);
        entry.at("shape").get_to(array.shape);
        array.bytes = std::as_bytes(kept->values);
        array.owner = kept->owner;
    }
    return fit;
}

} // namespace

std::optional<KeptFit> findKeptFit(Digest key) {
    return findRecord(key, fitIn);
}

void keepFit(Digest key, const KeptFit& fit) {
    Json arrays = Json::object();
    for (const auto& [name, array] : fit.state) {
        // By its contents, since many scores share their largest arrays.
        const Digest ofArray = KeyMaker("array").add(array.bytes).key();
        if (!findKept(ofArray)) {
            keepBytes(ofArray, array.bytes);
        }
        arrays[name] = {{"key", ofArray}, {"type", array.type}, {"shape", array.shape}};
    }
    keepRecord(key, {{"note", fit.note}, {"arrays", arrays}});
}

std::optional<Calibration> findKeptCalibration(Digest key) {
    return findRecord<Calibration>(
        key, [](const Json& record) { return std::optional(record.get<Calibration>()); });
}

void keepCalibration(Digest key, const Calibration& calibration) {
    keepRecord(key, calibration);
}

} // namespace oodscope
