#include "formats/box_json.h"
#include "formats/json_field.h"
#include "formats/precision_json.h"
#include "formats/preprocessing_json.h"
#include "formats/result_json.h"
#include "store/workspace_tables.h"

namespace oodscope {
namespace {

constexpr std::array<std::string_view, 3> deviceNames{"auto", "cpu", "cuda"};

/// Of a run whose model is a file of COCO results.
constexpr std::string_view resultsRecord = R"({"results":true})";

Json recordOf(const RunSetup& run) {
    Json record{{"hash", run.hash},
                {"demo", run.isDemo},
                {"preprocessing", recordOf(run.preprocessing)},
                {"checked", nullptr},
                {"device", deviceNames.at(static_cast<std::size_t>(run.device.kind))},
                {"gpu", run.device.index},
                {"precision", recordOf(run.precision)},
                {"fitted_head", run.wantsHead}};
    if (!run.shardFolder.empty()) {
        record["outputs"] = run.shardFolder.string();
    }
    if (run.checked) {
        record["checked"] = {
            {"preprocessing", recordOf(PreprocessingChoices::allOf(run.checked->preprocessing))},
            {"borne_out", run.checked->isBorneOut},
            {"account", run.checked->account}};
    }
    return record;
}

RunSetup runIn(const JsonField& record) {
    constexpr std::uint64_t mostGpus = 127;
    RunSetup run;
    run.hash = record["hash"].text();
    run.isDemo = record["demo"].flag();
    run.preprocessing = preprocessingIn(record["preprocessing"].json());
    run.device = {valueNamed<DeviceChoice::Kind>(record["device"].text(), deviceNames),
                  static_cast<int>(record["gpu"].count(mostGpus))};
    run.wantsHead = record["fitted_head"].flag();
    if (record.json().contains("precision")) {
        run.precision = precisionIn(record["precision"]);
    }
    if (record.object().contains("outputs")) {
        run.shardFolder = record["outputs"].text();
    }
    if (const JsonField checked = record["checked"]; !checked.json().is_null()) {
        run.checked = {preprocessingIn(checked["preprocessing"].json()).appliedTo({}),
                       checked["borne_out"].flag(), checked["account"].text()};
    }
    return run;
}

ThresholdGoal goalIn(const JsonField& record) {
    const std::string& kind = record["kind"].text();
    if (kind == "keep") {
        return KeepShare{record["share"].number()};
    }
    if (kind == "keep_confidently") {
        return KeepConfidently{record["share"].number()};
    }
    if (kind == "max_error") {
        return CapError{record["error"].number()};
    }
    if (kind == "least_cost") {
        return LeastCost{record["outlier_rate"].number(), record["outlier_cost"].number()};
    }
    return FixedCut{record["cut"].number()};
}

OrderedJson settingsOf(const Setup& setup) {
    OrderedJson record{{"score", setup.score},
                       {"rtl_base", setup.settings.rtlBase},
                       {"temperature", setup.temperature.value},
                       {"temperature_fitted", setup.temperature.isFitted},
                       {"bins", setup.bins},
                       {"boxes", recordOf(setup.boxes)},
                       {"goal", recordOf(setup.goal)}};
    if (const auto* fixed = std::get_if<FixedCut>(&setup.goal)) {
        // JSON has no infinity.
        record["goal"]["cut"] =
            std::clamp(fixed->cut, std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max());
    }
    for (const ScoreParameter& parameter : scoreParameters) {
        record["parameters"][std::string(parameter.key)] = setup.settings.*parameter.value;
    }
    return record;
}

void readSettings(const JsonField& record, Setup& setup) {
    setup.score = record["score"].text();
    setup.settings.rtlBase = record["rtl_base"].text();
    setup.temperature = {record["temperature"].number(Temperature::least, Temperature::most),
                         record["temperature_fitted"].flag()};
    setup.bins = static_cast<int>(record["bins"].number(1, Snapshot::mostBins));
    setup.goal = goalIn(record["goal"]);
    if (record.object().contains("boxes")) {
        setup.boxes = boxSettingsIn(record["boxes"]);
    }
    const JsonField parameters = record["parameters"];
    for (const ScoreParameter& parameter : scoreParameters) {
        // One that came after the file was written keeps its default.
        if (const std::string key(parameter.key); parameters.object().contains(key)) {
            setup.settings.*parameter.value = parameters[key].number(parameter.least, parameter.most);
        }
    }
}

} // namespace

void writeChoices(const Database& database, const Setup& setup) {
    database.execute("DELETE FROM runs; DELETE FROM settings; DELETE FROM label_mapping");
    if (const auto& run = setup.run) {
        database.prepare("INSERT INTO runs VALUES (1, ?, ?, ?)")
            .run(run->model.native(), run->classesFile.native(), compactText(recordOf(*run)));
    } else if (!setup.resultsFile.empty()) {
        database.prepare("INSERT INTO runs VALUES (1, ?, ?, ?)")
            .run(setup.resultsFile.native(), std::string(), std::string(resultsRecord));
    }
    database.prepare("INSERT INTO settings VALUES (?, ?, ?)")
        .run(setup.labelFile.native(), setup.thresholdFile.native(), indentedText(settingsOf(setup)));
    Statement insert = database.prepare("INSERT INTO label_mapping VALUES (?, ?)");
    for (const auto& [label, classIndex] : setup.labelMapping) {
        insert.run(label, classIndex);
    }
}

Setup readChoices(const Database& database) {
    Setup setup;
    Statement settings = database.prepare("SELECT label_file, threshold_file, record FROM settings");
    Statement run = database.prepare("SELECT model, classes_file, record FROM runs ORDER BY position");
    try {
        settings.run();
        setup.labelFile = settings.bytes(0);
        setup.thresholdFile = settings.bytes(1);
        readSettings(JsonField(Json::parse(settings.bytes(2))), setup);
        if (const bool hasRun = run.run(); hasRun && run.bytes(2) == resultsRecord) {
            setup.resultsFile = run.bytes(0);
        } else if (hasRun) {
            setup.run = runIn(JsonField(Json::parse(run.bytes(2))));
            setup.run->model = run.bytes(0);
            setup.run->classesFile = run.bytes(1);
        }
    } catch (const Json::exception&) {
        throw damaged("its settings cannot be read");
    }
    Statement mapping = database.prepare("SELECT label, class FROM label_mapping");
    for (bool more = mapping.run(); more; more = mapping.next()) {
        setup.labelMapping[mapping.bytes(0)] =
            static_cast<std::int32_t>(std::clamp(mapping.number(1), -1.0, 1e9));
    }
    return setup;
}

} // namespace oodscope
