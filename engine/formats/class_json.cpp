#include "formats/class_json.h"

#include <algorithm>
#include <ranges>

namespace oodscope {
namespace {

bool isName(const Json& value) {
    return value.is_string() && !trimmed(value.get_ref<const std::string&>()).empty();
}

ClassName classFrom(const Json& entry, std::size_t index) {
    if (isName(entry)) {
        return {.shown = entry.get<std::string>()};
    }
    // imagenet_class_index.json has ["n01440764", "tench"].
    if (entry.is_array() && entry.size() == 2 && std::ranges::all_of(entry, isName)) {
        return {entry[1].get<std::string>(), {entry[0].get<std::string>()}};
    }
    throw FileFault("has no name for class " + std::to_string(index) + ". Give each class a name in quotes.");
}

} // namespace

ClassList classesFromJson(const Json& names) {
    if (!names.is_structured() || names.empty()) {
        throw FileFault("names no classes. Give them as a list, in the order of the model's outputs.");
    }
    ClassList classes;
    for (std::size_t index = 0; index < names.size(); ++index) {
        const std::string key = std::to_string(index);
        if (names.is_object() && !names.contains(key)) {
            throw FileFault("has no class \"" + key + "\". Its keys must be the numbers from 0 to " +
                            std::to_string(names.size() - 1) + ", one for each of the model's outputs.");
        }
        classes.push_back(classFrom(names.is_object() ? names.at(key) : names.at(index), index));
    }
    return classes;
}

ClassName classFromSynonyms(std::string_view synonyms) {
    ClassName name;
    for (const auto part : std::views::split(synonyms, ',')) {
        if (const auto synonym = trimmed({part.begin(), part.end()}); !synonym.empty()) {
            name.aliases.emplace_back(synonym);
        }
    }
    name.shown = name.aliases.empty() ? std::string(synonyms) : name.aliases.front();
    return name;
}

} // namespace oodscope
