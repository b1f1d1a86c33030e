#include "formats/threshold/writer.h"

#include "core/error.h"
#include "core/image_names.h"
#include "formats/atomic_file.h"
#include "formats/box_json.h"
#include "formats/precision_json.h"
#include "formats/preprocessing_json.h"
#include "formats/result_json.h"
#include "formats/safetensors.h"
#include "formats/threshold/reader.h"
#include "formats/threshold/version_1.h"
#include "formats/threshold_marker.h"

namespace oodscope {
namespace {

namespace fs = std::filesystem;

OrderedJson documentOf(const Snapshot& snapshot, const CutRecord& record, const ArraysReference& arrays) {
    const ModelInfo& model = *snapshot.model;
    OrderedJson sets = OrderedJson::array();
    for (std::size_t index = 0; index < snapshot.sets.size(); ++index) {
        sets.emplace_back(recordOf(snapshot.sets[index]))["held_out"] = recordOf(record.setRates.at(index));
    }
    OrderedJson document{
        {"format", thresholdFormatName},
        {"version", thresholdVersion},
        {"score", recordOf(snapshot.scores[snapshot.activeScore], snapshot.scoreSettings)},
        {"cut", record.cut},
        {"goal", recordOf(record.goal)},
        {"remark", record.remark},
        {"temperature", snapshot.temperature.value},
        {"id",
         record.idKept ? OrderedJson{{"images", record.idImages}, {"kept", *record.idKept}} : OrderedJson()},
        {"arrays", {{"file", arrays.name}, {"sha256", arrays.sha256}}},
        {"model",
         {{"name", model.name},
          {"architecture", model.architecture},
          {"hash", model.hash},
          {"precision", nameOf(model.precision.format)},
          {"precision_check", recordOfCheck(model.precision)},
          {"true_logits", model.hasTrueLogits},
          {"features", model.layout.features},
          {"deconf_head", model.layout.decomposed},
          {"proser_head", model.layout.hasUnknown}}},
        {"decoding", decodingRules()},
        {"preprocessing", OrderedJson(recordOf(PreprocessingChoices::allOf(model.preprocessing)))},
        {"sets", sets},
        {"classes", *snapshot.classNames}};
    if (record.boxes) {
        OrderedJson& boxes = document["boxes"] = recordOf(record.boxes->settings);
        boxes["fitted"] = recordOf(record.boxes->calibrator);
        boxes["count"] = model.layout.boxes.count;
        boxes["layers"] = model.layout.boxes.layers;
        boxes["classes"] = record.boxes->classes;
    }
    return document;
}

/// Copies and backups of a threshold file share its arrays. When in doubt, they stay.
void removeUnlessNamed(const fs::path& folder, const ArraysReference& arrays) {
    const auto needsThem = [&](const fs::path& file) {
        std::error_code isNoFile;
        if (hasImageExtension(file.native()) || fs::file_size(file, isNoFile) > longestJson ||
            !isMarkedAsThreshold(file)) {
            return false;
        }
        const auto named = arraysNamedBy(file);
        return !named || named->name == arrays.name;
    };
    std::error_code doubt;
    for (fs::directory_iterator entry(folder, doubt); !doubt && entry != fs::directory_iterator();
         entry.increment(doubt)) {
        if (needsThem(entry->path())) {
            return;
        }
    }
    if (!doubt && isNamedByItsHash(arrays)) {
        fs::remove(folder / arrays.name, doubt);
    }
}

} // namespace

void writeThresholdFile(const fs::path& file, const Snapshot& snapshot, const CutRecord& record) {
    std::error_code unknown;
    if (fs::exists(file, unknown) && !fs::is_regular_file(file, unknown)) {
        throw InputError(file.string() + " is not a file, so a threshold and its arrays cannot go there.");
    }
    // The arrays go where a link leads, as the JSON does.
    const fs::path target = fs::weakly_canonical(fs::absolute(file), unknown);
    const fs::path folder = (unknown ? fs::absolute(file) : target).parent_path();

    const auto& fitted = snapshot.scores[snapshot.activeScore].fitted;
    const TensorFile arrays = arraysOf(*snapshot.model, fitted ? *fitted : FittedState());
    const ArraysReference reference = referenceTo(arrays, file);
    const std::string text = indentedText(documentOf(snapshot, record, reference));
    const std::optional<ArraysReference> replaced = arraysNamedBy(file);
    const bool wereThere = fs::exists(folder / reference.name, unknown);

    writeSafetensors(folder / reference.name, arrays);
    try {
        replaceFile(file, [&](std::ostream& stream) { stream << text; });
    } catch (const InputError&) {
        if (!wereThere) {
            fs::remove(folder / reference.name, unknown);
        }
        throw;
    }
    if (replaced && replaced->name != reference.name) {
        removeUnlessNamed(folder, *replaced);
    }
}

} // namespace oodscope
