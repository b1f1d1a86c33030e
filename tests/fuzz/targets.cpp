#include "tests/fuzz/targets.h"

#include "core/check_images.h"
#include "formats/class_file.h"
#include "formats/file_fault.h"
#include "formats/label_file.h"
#include "formats/model_file.h"
#include "formats/sha256.h"
#include "formats/threshold/reader.h"
#include "formats/user_text.h"
#include "store/workspace_file.h"

#include <algorithm>
#include <cmath>
#include <fstream>

namespace oodscope::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view thresholdFolder = "thresholds/v1";

void require(bool holds, const char* promise) {
    if (!holds) {
        throw std::logic_error(std::string("A broken promise: ") + promise);
    }
}

void checkTensor(const StoredTensor& tensor) {
    require(tensor.shape.size() == tensor.strides.size(), "a stride for each dimension");
    if (std::ranges::count(tensor.shape, 0) > 0) {
        return;
    }
    // In floating point, so that the check cannot overflow along with the reader.
    long double last = 0;
    for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        require(tensor.shape[axis] > 0 && tensor.strides[axis] >= 0, "no negative size or stride");
        last += static_cast<long double>(tensor.shape[axis] - 1) * tensor.strides[axis];
    }
    require((last + 1) * sizeOf(tensor.type) <= tensor.bytes.size(), "every element lies inside the bytes");
    [[maybe_unused]] const volatile std::byte touched = tensor.bytes.front() ^ tensor.bytes.back();
}

void readModel(const fs::path& file) {
    const ModelFile model = readModelFile(file);
    for (const auto& [name, tensor] : model.weights.tensors) {
        checkTensor(tensor);
    }
}

void readLabels(const fs::path& file) {
    startsAsLabelFile(file);
    const std::vector<LabelRow> rows = readLabelFile(file);
    require(!rows.empty() && std::ranges::is_sorted(rows, {}, &LabelRow::line), "rows in the file's order");
    for (const LabelRow& row : rows) {
        require(!row.image.empty() && row.image.front() != '/', "a path");
        const auto isLabelledNamesake = [&](const LabelRow& other) {
            return other.image == row.image && other.split != row.split && !other.label.empty();
        };
        require(!row.label.empty() || std::ranges::any_of(rows, isLabelledNamesake),
                "a label, or a namesake with one");
    }
}

void readClasses(const fs::path& file) {
    const ClassList classes = readClassFile(file);
    require(!classes.empty() &&
                std::ranges::none_of(classes, [](const ClassName& name) { return name.shown.empty(); }),
            "a name for each class");
}

void checkArrays(const DecisionRule& rule) {
    require(rule.checkRows.size() == checkImageCount * rule.layout.rowWidth(), "a row for each check image");
}

void readThreshold(const fs::path& file) {
    const DecisionRule rule = readThresholdFile(file);
    require(std::isfinite(rule.cut) && rule.temperature > 0, "a usable cut and temperature");
    checkArrays(rule);
}

/// A threshold file states their hash, so no altered arrays would be reached through it.
void readThresholdArrays(const fs::path& file) {
    static const OutputLayout layout = readThresholdFile(file.parent_path() / "gen.json").layout;
    DecisionRule rule;
    rule.layout = layout;
    readArrays(file, sha256Of([&](const ByteSink& sink) { InputFile(file).stream(sink); }), rule);
    checkArrays(rule);
}

void readWorkspace(const fs::path& file) {
    namingFile(file, [&] {
        WorkspaceFile workspace(file, false);
        const StoredSetup stored = workspace.readSetup();
        for (const SetSetup& set : stored.setup.sets) {
            require(set.images->stamps.size() == set.images->size(), "a stamp for each path");
        }
        workspace.marks();
    });
}

} // namespace

std::span<const Target> targets() {
    static const std::vector<Target> all{
        {"checkpoint", "formats", {".pt"}, readModel},
        {"safetensors", "formats", {".safetensors"}, readModel},
        {"labels", "labels", {".csv", ".txt"}, readLabels},
        {"classes", "classes", {".json", ".txt"}, readClasses},
        {"threshold", thresholdFolder, {".json"}, readThreshold},
        {"threshold-arrays", thresholdFolder, {".safetensors"}, readThresholdArrays},
        {"workspace", "workspaces", {".oodscope"}, readWorkspace}};
    return all;
}

std::vector<fs::path> seedsOf(const Target& target, const fs::path& fixtures) {
    std::vector<fs::path> seeds;
    for (const fs::path& file : fs::directory_iterator(fixtures / target.seedFolder)) {
        if (std::ranges::count(target.seedExtensions, file.extension().string()) > 0) {
            seeds.push_back(file);
        }
    }
    std::ranges::sort(seeds);
    return seeds;
}

Runner::Runner(const Target& target, const fs::path& fixtures, const fs::path& folder)
    : target_(target), file_(folder / "input") {
    // A threshold file needs its arrays beside it.
    fs::copy(fixtures / thresholdFolder, folder,
             fs::copy_options::overwrite_existing | fs::copy_options::recursive);
}

bool Runner::accepts(std::string_view input) const {
    // A file system may flush a file that is rewritten in place, which is slow.
    fs::remove(file_);
    require((std::ofstream(file_, std::ios::binary) << input << std::flush).good(),
            "the input can be written");
    try {
        target_.read(file_);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace oodscope::fuzz
