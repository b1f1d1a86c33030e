#include "formats/preprocessing_json.h"

#include "formats/file_fault.h"

#include <algorithm>

namespace oodscope {
namespace {

FileFault unreadable() {
    return damaged("its preprocessing cannot be read");
}

template <typename Value>
void put(Json& record, const char* key, const std::optional<Value>& value) {
    if (value) {
        record[key] = *value;
    }
}

template <typename Value>
std::optional<Value> take(const Json& record, const char* key) {
    return record.contains(key) ? std::optional(record.at(key).get<Value>()) : std::nullopt;
}

template <typename Enum>
void putName(Json& record, const char* key, std::optional<Enum> value,
             std::span<const std::string_view> names) {
    if (value) {
        record[key] = names[static_cast<std::size_t>(*value)];
    }
}

template <typename Enum>
std::optional<Enum> takeName(const Json& record, const char* key, std::span<const std::string_view> names) {
    const auto name = take<std::string>(record, key);
    if (!name) {
        return std::nullopt;
    }
    const auto found = std::ranges::find(names, *name);
    if (found == names.end()) {
        throw unreadable();
    }
    return static_cast<Enum>(found - names.begin());
}

int sideIn(const Json& side) {
    if (!side.is_number_unsigned() || side.get<std::uint64_t>() > Preprocessing::largestSide) {
        throw unreadable();
    }
    return side.get<int>();
}

} // namespace

Json recordOf(const PreprocessingChoices& choices) {
    Json record = Json::object();
    if (choices.size) {
        record["size"] = {{"height", choices.size->height}, {"width", choices.size->width}};
    }
    putName(record, "resize", choices.resize, resizeNames);
    put(record, "crop", choices.crop);
    putName(record, "interpolation", choices.interpolation, interpolationNames);
    put(record, "mean", choices.mean);
    put(record, "std", choices.std);
    put(record, "bgr", choices.bgr);
    putName(record, "box_classes", choices.boxClasses, boxClassesNames);
    return record;
}

PreprocessingChoices preprocessingIn(const Json& record) {
    if (!record.is_object()) {
        throw unreadable();
    }
    PreprocessingChoices choices{.resize = takeName<Resize>(record, "resize", resizeNames),
                                 .crop = take<double>(record, "crop"),
                                 .interpolation =
                                     takeName<Interpolation>(record, "interpolation", interpolationNames),
                                 .mean = take<ChannelValues>(record, "mean"),
                                 .std = take<ChannelValues>(record, "std"),
                                 .bgr = take<bool>(record, "bgr"),
                                 .boxClasses = takeName<BoxClasses>(record, "box_classes", boxClassesNames)};
    if (const auto size = record.find("size"); size != record.end()) {
        choices.size = {.width = sideIn(size->at("width")), .height = sideIn(size->at("height"))};
    }
    choices.appliedTo({}); // Checks the ranges.
    return choices;
}

} // namespace oodscope
