#include "formats/training_record.h"

#include "formats/bounded_json.h"
#include "formats/file_fault.h"
#include "formats/optional_json.h"
#include "formats/preprocessing_json.h"

namespace oodscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LossAndAccuracy, loss, accuracy)

namespace {

constexpr int recordVersion = 1;

FileFault unreadable() {
    return damaged("its record of the training cannot be read");
}

void forEachChoice(auto& recipe, const auto& visit) {
    visit("head", recipe.head, headNames);
    visit("optimiser", recipe.optimiser, optimiserNames);
    visit("evidence", recipe.evidence, evidenceFunctionNames);
    visit("evidence_loss", recipe.evidenceLoss, evidenceLossNames);
}

Json recordOf(const Recipe& recipe) {
    Json record{{"epochs", recipe.epochs}, {"seed", recipe.seed}, {"mirror", recipe.mirrors}};
    forEachChoice(recipe, [&](const char* key, auto value, const auto& names) {
        record[key] = names.at(static_cast<std::size_t>(value));
    });
    for (const RecipeParameter& parameter : recipeParameters) {
        record[parameter.key] = recipe.*parameter.value;
    }
    return record;
}

Recipe recipeIn(const Json& record) {
    Recipe recipe{.epochs = record.at("epochs"), .seed = record.at("seed"), .mirrors = record.at("mirror")};
    forEachChoice(recipe, [&]<typename Enum>(const char* key, Enum& value, const auto& names) {
        const auto found = std::ranges::find(names, record.at(key).get<std::string>());
        if (found == names.end()) {
            throw unreadable();
        }
        value = static_cast<Enum>(found - names.begin());
    });
    for (const RecipeParameter& parameter : recipeParameters) {
        if (parameter.appliesTo(recipe.head) || record.contains(parameter.key)) {
            recipe.*parameter.value = record.at(parameter.key);
        }
    }
    recipe.check();
    return recipe;
}

/// A name need not be UTF-8, and must come back the same.
Json exactly(const std::string& name) {
    return validUtf8(name) == name ? Json(name) : Json(std::vector<std::uint8_t>(name.begin(), name.end()));
}

std::string nameIn(const Json& json) {
    if (json.is_string()) {
        return json;
    }
    const auto bytes = json.get<std::vector<std::uint8_t>>();
    return {bytes.begin(), bytes.end()};
}

constexpr std::array paths{
    std::pair{"data", &TrainingRequest::data}, std::pair{"validation", &TrainingRequest::validation},
    std::pair{"from", &TrainingRequest::from}, std::pair{"classes", &TrainingRequest::classesFile},
    std::pair{"out", &TrainingRequest::out},   std::pair{"baseline", &TrainingRequest::baseline}};

Json recordOf(const TrainingRequest& request) {
    Json record{{"architecture", request.architecture},
                {"validation_share", request.validationShare},
                {"preprocessing", recordOf(request.preprocessing)},
                {"recipe", recordOf(request.recipe)},
                {"unknown", Json::array()}};
    for (const auto& [key, path] : paths) {
        record[key] = exactly((request.*path).string());
    }
    if (request.recipe.head == HeadKind::CalDetr) {
        record["labels"] = exactly(request.labels.string());
    }
    std::ranges::transform(request.unknown, std::back_inserter(record["unknown"]), exactly);
    return record;
}

TrainingRequest requestIn(const Json& record) {
    TrainingRequest request;
    request.validationShare = record.at("validation_share");
    request.architecture = record.at("architecture");
    request.preprocessing = preprocessingIn(record.at("preprocessing"));
    request.recipe = recipeIn(record.at("recipe"));
    for (const auto& [key, path] : paths) {
        request.*path = nameIn(record.at(key));
    }
    if (request.recipe.head == HeadKind::CalDetr) {
        request.labels = nameIn(record.at("labels"));
    }
    for (const Json& name : record.at("unknown")) {
        request.unknown.push_back(nameIn(name));
    }
    return request;
}

Json recordOf(const EpochReport& epoch) {
    return {{"training", epoch.training}, {"validation", jsonOf(epoch.validation)}};
}

Json recordOf(const TrainingProgress& progress) {
    Json epochs = Json::array();
    for (const EpochReport& epoch : progress.epochs) {
        epochs.emplace_back(recordOf(epoch))["seconds"] = epoch.seconds;
    }
    return {{"epochs", epochs},
            {"steps", progress.steps},
            {"sums", progress.sums},
            {"seconds", progress.seconds}};
}

TrainingProgress progressIn(const Json& record) {
    TrainingProgress progress{
        .steps = record.at("steps"), .sums = record.at("sums"), .seconds = record.at("seconds")};
    for (const Json& entry : record.at("epochs")) {
        EpochReport& epoch = progress.epochs.emplace_back(
            EpochReport{.training = entry.at("training"), .seconds = entry.at("seconds")});
        readInto(entry.at("validation"), epoch.validation);
    }
    if (progress.steps < 0) {
        throw unreadable();
    }
    return progress;
}

} // namespace

std::map<std::string, std::string> metadataOf(const UnfinishedTraining& training) {
    Json record{{"version", recordVersion},
                {"request", recordOf(training.request)},
                {"fingerprint", training.fingerprint}};
    for (const TrainingProgress& model : training.models) {
        record["models"].push_back(recordOf(model));
    }
    return {{unfinishedTrainingKey, compactText(record)}};
}

UnfinishedTraining unfinishedTrainingIn(const std::map<std::string, std::string>& metadata) {
    const auto found = metadata.find(unfinishedTrainingKey);
    if (found == metadata.end()) {
        throw FileFault(
            "is not a stopped training. Such a file lies where its model would go, and ends in .resume.");
    }
    try {
        const Json record = parseBounded(found->second);
        if (record.at("version") != recordVersion) {
            throw FileFault("is from another version of oodscope. Resume it there, or start again.");
        }
        UnfinishedTraining training;
        training.request = requestIn(record.at("request"));
        training.fingerprint = record.at("fingerprint");
        for (const Json& model : record.at("models")) {
            training.models.push_back(progressIn(model));
        }
        if (training.models.empty() || training.models.size() > (training.request.baseline.empty() ? 1 : 2)) {
            throw unreadable();
        }
        return training;
    } catch (const Json::exception&) {
        throw unreadable();
    }
}

std::string textOf(const TrainingSummary& summary) {
    Json epochs = Json::array();
    for (const EpochReport& epoch : summary.epochs) {
        epochs.push_back(recordOf(epoch));
    }
    return compactText({{"recipe", recordOf(summary.recipe)},
                        {"started_from", summary.startedFrom},
                        {"images", summary.images},
                        {"validation_images", summary.validationImages},
                        {"unknown", summary.unknown},
                        {"epochs", epochs},
                        {"placeholder_bias", jsonOf(summary.placeholderBias)}});
}

} // namespace oodscope
