#include "core/text.h"
#include "store/exports.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <iomanip>

namespace oodscope {
namespace {

/// Stray bytes become U+FFFD, as in the JSON, so that one odd file name does not stop a strict reader.
std::string validUtf8(const std::string& text) {
    using Json = nlohmann::json;
    return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace)).get<std::string>();
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. A cell that
/// starts with one gets another, so that a program can always take the first away.
void writeText(std::ostream& stream, const std::string& text) {
    const std::string cell = (text.find_first_of("=+-@\t\r'") == 0 ? "'" : "") + validUtf8(text);
    // Some locales' spreadsheets split at a semicolon or a tab.
    if (cell.find_first_of(",\";\t\r\n") == std::string::npos) {
        stream << cell;
    } else {
        stream << std::quoted(cell, '"', '"');
    }
    stream << ',';
}

void writeNumber(std::ostream& stream, double value) {
    stream << (std::isnan(value) ? "" : exactText(value)) << ',';
}

} // namespace

void writeCsv(std::ostream& stream, const Snapshot& snapshot, std::span<const std::size_t> scores,
              std::optional<double> threshold) {
    stream << "path,set,role,label,predicted,confidence,h,g,entropy,accepted,";
    for (const std::size_t score : scores) {
        stream << "score_" << snapshot.scores[score].id << ',';
    }
    stream << "decomposition\n";

    const auto className = [&](std::int32_t label) {
        return label == noLabel ? "" : (*snapshot.classNames)[static_cast<std::size_t>(label)];
    };
    for (const SetView& set : snapshot.sets) {
        const SetColumns& columns = *set.columns;
        for (std::size_t index = 0; index < set.images->size(); ++index) {
            if (set.role == Role::Fit || !set.isScored(index)) {
                continue;
            }
            writeText(stream, set.images->paths[index]);
            writeText(stream, set.name);
            stream << nameOf(set.role) << ',';
            writeText(stream, className(set.labelOf(index)));
            writeText(stream, className(columns.predicted[index]));
            for (const auto* column : {&columns.confidence, &columns.h, &columns.g, &columns.entropy}) {
                writeNumber(stream, (*column)[index]);
            }
            stream << (!threshold                                                  ? ""
                       : columns.scores[snapshot.activeScore][index] >= *threshold ? "1"
                                                                                   : "0")
                   << ',';
            for (const std::size_t score : scores) {
                writeNumber(stream, columns.scores[score][index]);
            }
            stream << nameOf(snapshot.model->decomposition) << '\n';
        }
    }
}

} // namespace oodscope
