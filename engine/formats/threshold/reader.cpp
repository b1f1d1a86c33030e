#include "formats/threshold/reader.h"

#include "core/box_row.h"
#include "core/temperature.h"
#include "formats/box_json.h"
#include "formats/json_field.h"
#include "formats/precision_json.h"
#include "formats/preprocessing_json.h"
#include "formats/threshold/version_1.h"
#include "formats/threshold_marker.h"

#include <algorithm>
#include <format>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largestCount = std::uint64_t{1} << 32;

/// Passing over something that changes verdicts would give plausible wrong ones.
FileFault unknown(const std::string& what) {
    return FileFault("asks for " + what + ", which this version of oodscope does not have. Update oodscope.");
}

void checkVersion(const JsonField& root) {
    if (!root.json().contains("format") || root["format"].json() != std::string(thresholdFormatName)) {
        throw FileFault("is not a threshold file. Export one from the window, or with --export-threshold.");
    }
    const std::uint64_t version = root["version"].count(largestCount);
    if (version > thresholdVersion) {
        throw FileFault(std::format("is of version {}, from a later oodscope. Update oodscope.", version));
    }
    if (version == 0) {
        throw root["version"].isNot("a version that exists");
    }
}

ScoreSettings settingsIn(const JsonField& parameters) {
    ScoreSettings settings;
    for (const auto& [key, value] : parameters.object()) {
        const auto parameter = std::ranges::find(scoreParameters, key, &ScoreParameter::key);
        if (parameter == scoreParameters.end()) {
            throw unknown("the parameter " + inQuotes(key));
        }
        settings.*parameter->value = parameters[key].number();
    }
    settings.check();
    return settings;
}

Preprocessing fullPreprocessingIn(const JsonField& field) {
    const Json complete = recordOf(PreprocessingChoices::allOf({}));
    for (const auto& [key, example] : complete.items()) {
        const JsonField stated = field[key];
        if (example.is_array() && stated.json().size() != example.size()) {
            throw stated.isNot("three numbers");
        }
    }
    for (const auto& [key, value] : field.object()) {
        if (!complete.contains(key) && key != "box_classes") {
            throw unknown("the preprocessing step " + inQuotes(key));
        }
    }
    try {
        return preprocessingIn(field.json()).appliedTo({});
    } catch (const Json::exception&) {
        throw field.isNot("made of values of the right types");
    }
}

Precision precisionOf(const JsonField& model) {
    Precision precision{formatIn(model["precision"])};
    if (!precision.isExact()) {
        precision.trial = std::make_shared<const PrecisionTrial>(checkIn(model["precision_check"]));
    }
    return precision;
}

void readBoxes(const JsonField& record, DecisionRule& rule) {
    constexpr std::uint64_t most = 1 << 16;
    BoxRule boxes{boxSettingsIn(record)};
    boxes.calibrator = calibratorIn(record["fitted"]);
    boxes.classes = record["classes"].texts();
    rule.layout.boxes = {record["count"].count(most), record["layers"].count(most), boxes.classes.size()};
    if (boxes.calibrator.kind != boxes.settings.calibrator || rule.layout.boxes.count < BoxRow::fewestBoxes ||
        rule.layout.boxes.layers == 0) {
        throw record.isNot("a detector's, with the calibrator that it names");
    }
    rule.boxes = std::make_shared<const BoxRule>(std::move(boxes));
}

DecisionRule ruleIn(const JsonField& root) {
    const JsonField model = root["model"];
    if (root["decoding"].json() != Json(decodingRules())) {
        throw unknown("a way of decoding images");
    }
    DecisionRule rule;
    rule.precision = precisionOf(model);
    rule.score = root["score"]["id"].text();
    rule.cut = root["cut"].number();
    rule.temperature = root["temperature"].number(Temperature::least, Temperature::most);
    if (const JsonField id = root["id"]; !id.json().is_null()) {
        rule.idKept = id["kept"].number(0, 1);
        rule.idImages = id["images"].count(largestCount);
    }
    rule.modelHash = model["hash"].text();
    rule.classes = root["classes"].texts();
    rule.layout = {rule.classes.size(), model["features"].count(largestCount), model["deconf_head"].flag(),
                   model.json().contains("proser_head") && model["proser_head"].flag()};
    if (root.json().contains("boxes")) {
        readBoxes(root["boxes"], rule);
    }
    try {
        rule.settings = settingsIn(root["score"]["parameters"]);
        rule.preprocessing = fullPreprocessingIn(root["preprocessing"]);
    } catch (const InputError& outOfRange) {
        throw FileFault(std::string("has a value out of range. ") + outOfRange.what());
    }
    return rule;
}

ArraysReference referenceIn(const JsonField& root) {
    const JsonField name = root["arrays"]["file"];
    if (!isPlainFileName(name.text())) {
        throw name.isNot("the name of a file in its own folder");
    }
    return {name.text(), root["arrays"]["sha256"].text()};
}

/// Beside the file as it was named, or else beside where its link leads.
fs::path locateArrays(const fs::path& file, const std::string& name) {
    for (const fs::path& sibling : {file, fs::canonical(file)}) {
        if (fs::exists(sibling.parent_path() / name)) {
            return sibling.parent_path() / name;
        }
    }
    throw FileFault("needs the file " + name + " beside it. Copy the two together.");
}

} // namespace

DecisionRule readThresholdFile(const fs::path& file) {
    return namingFile(file, [&] {
        const Json json = readJson(InputFile(file));
        const JsonField root(json);
        checkVersion(root);
        DecisionRule rule = ruleIn(root);
        rule.name = file.filename().string();
        const ArraysReference arrays = referenceIn(root);
        readArrays(locateArrays(file, arrays.name), arrays.sha256, rule);
        return rule;
    });
}

std::optional<ArraysReference> arraysNamedBy(const fs::path& file) {
    try {
        if (!isMarkedAsThreshold(file)) {
            return std::nullopt;
        }
        const Json json = readJson(InputFile(file));
        return referenceIn(JsonField(json));
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

} // namespace oodscope
