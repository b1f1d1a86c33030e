#pragma once

#include "formats/file_fault.h"
#include "formats/input_file.h"
#include "formats/json.h"

namespace oodscope {

/// Parses a whole file, in bounded time and memory. Throws FileFault.
Json readJson(const InputFile& file);

/// A value in a user's JSON, which must outlive it. Each call throws a FileFault that names the key when the
/// value is missing or of another type.
class JsonField {
public:
    explicit JsonField(const Json& value, std::string path = {}) : value_(value), path_(std::move(path)) {}

    JsonField operator[](const std::string& key) const;
    const Json& json() const { return value_; }

    const Json::object_t& object() const;
    const std::string& text() const;
    std::vector<std::string> texts() const;
    bool flag() const;
    double number() const;
    double number(double least, double most) const;
    std::uint64_t count(std::uint64_t most) const;

    FileFault isNot(const std::string& expected) const;

private:
    const Json& value_;
    std::string path_;
};

} // namespace oodscope
