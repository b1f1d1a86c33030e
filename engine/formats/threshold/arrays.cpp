#include "formats/threshold/arrays.h"

#include "core/check_images.h"
#include "core/precision_trial.h"
#include "formats/json.h"
#include "formats/safetensors.h"
#include "formats/safetensors_reader.h"
#include "formats/sha256.h"
#include "formats/tensor_view.h"

#include <algorithm>

namespace oodscope {
namespace {

constexpr const char* checkRowsKey = "check_rows";
constexpr const char* rangesKey = "int8_ranges";
constexpr std::string_view fittedPrefix = "fitted.";

std::string nameEnding(const std::string& sha256) {
    constexpr std::size_t digits = 16;
    return "." + sha256.substr(0, digits) + ".safetensors";
}

std::vector<std::int64_t> checkRowsShape(const OutputLayout& layout) {
    return {checkImageCount, static_cast<std::int64_t>(layout.rowWidth())};
}

StoredTensor viewOf(ElementType type, const std::vector<std::int64_t>& shape,
                    std::span<const std::byte> bytes) {
    return {.type = type, .shape = shape, .strides = contiguousStrides(shape), .bytes = bytes};
}

std::vector<float> checkRowsIn(const TensorFile& arrays, const OutputLayout& layout) {
    const auto found = arrays.tensors.find(checkRowsKey);
    if (found == arrays.tensors.end() || found->second.type != ElementType::Float32 ||
        found->second.shape != checkRowsShape(layout)) {
        throw damaged("it has no check rows for the outputs that its threshold file states");
    }
    std::vector<float> rows(checkImageCount * layout.rowWidth());
    std::ranges::copy(found->second.bytes, std::as_writable_bytes(std::span(rows)).begin());
    return rows;
}

void addRanges(const TensorFile& arrays, Precision& precision) {
    const auto found = arrays.tensors.find(rangesKey);
    if (found == arrays.tensors.end() || found->second.type != ElementType::Float32) {
        throw damaged("it has no ranges for the int8 that its threshold file states");
    }
    PrecisionTrial trial = *precision.trial;
    trial.ranges.resize(found->second.bytes.size() / sizeof(float));
    std::ranges::copy(found->second.bytes, std::as_writable_bytes(std::span(trial.ranges)).begin());
    precision.trial = std::make_shared<const PrecisionTrial>(std::move(trial));
}

/// The reader gives each tensor an allocation of its own, so they are aligned.
FittedState fittedIn(const TensorFile& arrays) {
    FittedState state;
    for (const auto& [name, tensor] : arrays.tensors) {
        if (!name.starts_with(fittedPrefix)) {
            continue;
        }
        if (tensor.type != ElementType::Float32 && tensor.type != ElementType::Float64) {
            throw damaged(inQuotes(name) + " is neither float32 nor float64");
        }
        state[name.substr(fittedPrefix.size())] = {
            tensor.type == ElementType::Float32 ? FittedArray::Type::Float32 : FittedArray::Type::Float64,
            tensor.shape, tensor.bytes, tensor.owner};
    }
    return state;
}

} // namespace

TensorFile arraysOf(const ModelInfo& model, const FittedState& fitted) {
    TensorFile arrays;
    arrays.tensors[checkRowsKey] =
        viewOf(ElementType::Float32, checkRowsShape(model.layout), std::as_bytes(std::span(model.checkRows)));
    if (model.precision.format == NumberFormat::Int8) {
        const std::span ranges(model.precision.trial->ranges);
        arrays.tensors[rangesKey] = viewOf(ElementType::Float32, {std::ssize(ranges)}, std::as_bytes(ranges));
    }
    for (const auto& [name, array] : fitted) {
        arrays.tensors[std::string(fittedPrefix) + name] =
            viewOf(array.type == FittedArray::Type::Float32 ? ElementType::Float32 : ElementType::Float64,
                   array.shape, array.bytes);
    }
    return arrays;
}

ArraysReference referenceTo(const TensorFile& arrays, const std::filesystem::path& thresholdFile) {
    const std::string sha256 = sha256Of([&](const ByteSink& sink) { serialiseSafetensors(arrays, sink); });
    // The name must survive in JSON, and leave room for the hash.
    constexpr std::size_t longestStem = 200;
    const std::string stem = thresholdFile.stem().string();
    const bool isUsable = isPlainFileName(stem) && stem.size() <= longestStem && validUtf8(stem) == stem;
    return {(isUsable ? stem : "threshold") + nameEnding(sha256), sha256};
}

bool isNamedByItsHash(const ArraysReference& reference) {
    return isPlainFileName(reference.name) && reference.name.ends_with(nameEnding(reference.sha256));
}

bool isPlainFileName(std::string_view name) {
    return !name.empty() && name != "." && name != ".." &&
           std::ranges::none_of(name, [](unsigned char letter) {
               return letter < ' ' || letter == '/' || letter == '\\' || letter == ':';
           });
}

void readArrays(const std::filesystem::path& file, const std::string& sha256, DecisionRule& rule) {
    namingFile(file, [&] {
        const auto altered = [&] {
            return FileFault("is not the file that " + rule.name +
                             " was exported with: it is altered or cut off. Copy or export both again.");
        };
        const InputFile input(file);
        if (sha256Of([&](const ByteSink& sink) { input.stream(sink); }) != sha256) {
            throw altered();
        }
        const TensorFile arrays = readSafetensors(input);
        if (input.changedSinceOpened()) {
            throw altered();
        }
        rule.checkRows = checkRowsIn(arrays, rule.layout);
        if (rule.precision.format == NumberFormat::Int8) {
            addRanges(arrays, rule.precision);
        }
        rule.fitted = std::make_shared<const FittedState>(fittedIn(arrays));
    });
}

} // namespace oodscope
