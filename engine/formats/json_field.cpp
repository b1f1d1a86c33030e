#include "formats/json_field.h"

#include "formats/bounded_json.h"

#include <algorithm>
#include <format>

namespace oodscope {

Json readJson(const InputFile& file) {
    if (file.size() > longestJson) {
        throw beyondLimit(std::format("a JSON file may take {} MiB at most", longestJson >> 20));
    }
    const std::string text = file.head(longestJson);
    try {
        return parseBounded(text);
    } catch (const Json::parse_error& error) {
        if (error.byte > text.size()) {
            throw text.empty() ? FileFault("is empty.") : cutOff();
        }
        const auto before = std::string_view(text).substr(0, error.byte - 1);
        throw FileFault(
            std::format("is not JSON in UTF-8: see line {}.", std::ranges::count(before, '\n') + 1));
    } catch (const Json::out_of_range&) {
        throw damaged("it has a number that is too large");
    }
}

JsonField JsonField::operator[](const std::string& key) const {
    const std::string path = path_.empty() ? key : path_ + "." + key;
    const auto found = object().find(key);
    if (found == object().end()) {
        throw damaged("it has no " + inQuotes(path));
    }
    return JsonField(found->second, path);
}

const Json::object_t& JsonField::object() const {
    if (!value_.is_object()) {
        throw isNot("an object");
    }
    return value_.get_ref<const Json::object_t&>();
}

const std::string& JsonField::text() const {
    if (!value_.is_string()) {
        throw isNot("text");
    }
    return value_.get_ref<const std::string&>();
}

std::vector<std::string> JsonField::texts() const {
    if (!value_.is_array() || !std::ranges::all_of(value_, &Json::is_string)) {
        throw isNot("a list of texts");
    }
    return value_.get<std::vector<std::string>>();
}

bool JsonField::flag() const {
    if (!value_.is_boolean()) {
        throw isNot("true or false");
    }
    return value_.get<bool>();
}

double JsonField::number() const {
    if (!value_.is_number()) {
        throw isNot("a number");
    }
    return value_.get<double>();
}

double JsonField::number(double least, double most) const {
    if (number() < least || number() > most) {
        throw isNot(std::format("from {} to {}", least, most));
    }
    return number();
}

std::uint64_t JsonField::count(std::uint64_t most) const {
    if (!value_.is_number_unsigned() || value_.get<std::uint64_t>() > most) {
        throw isNot(std::format("a whole number from 0 to {}", most));
    }
    return value_.get<std::uint64_t>();
}

FileFault JsonField::isNot(const std::string& expected) const {
    return damaged(inQuotes(path_) + " is not " + expected);
}

} // namespace oodscope
