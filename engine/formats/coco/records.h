#pragma once

#include "core/coco.h"
#include "formats/file_fault.h"

#include <functional>
#include <optional>
#include <stop_token>

namespace oodscope {

/// One image, annotation, category or result, with the few keys that boxes need. All calls throw FileFault.
struct CocoRecord {
    struct Value {
        enum class Kind : std::uint8_t { Absent, Number, Text };

        Kind kind = Kind::Absent;
        double number = 0;
        std::string text; ///< Of a number too, when it is whole: a double would lose a huge id's digits.
    };

    std::string list;      ///< The key of the list that holds it; empty when the file is that list.
    std::size_t place = 0; ///< In that list, from 1.
    std::vector<std::pair<std::string_view, Value>> values;
    std::vector<Value> corners; ///< Those of its bbox.

    bool has(std::string_view key) const { return find(key).kind != Value::Kind::Absent; }
    CocoId id(std::string_view key) const;
    std::string text(std::string_view key) const;
    double number(std::string_view key) const;
    Box box() const;
    /// "has `what` in entry 3 of "images". `nextStep`"
    FileFault fault(const std::string& what, std::string_view nextStep = "Mend or remove that entry.") const;

private:
    const Value& find(std::string_view key) const;
};

/// Passes on each object of the file's lists without building the document, most of which is outlines.
/// Throws FileFault and Cancelled.
void readCocoRecords(const std::filesystem::path& file, const std::function<void(const CocoRecord&)>& use,
                     const std::stop_token& stop);

} // namespace oodscope
