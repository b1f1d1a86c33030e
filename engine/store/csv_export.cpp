#include "core/text.h"
#include "formats/json.h"
#include "store/exports.h"

#include <cmath>
#include <iomanip>

namespace oodscope {
namespace {

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. A cell that
/// starts with one gets another, so that a program can always take the first away.
void writeText(std::ostream& stream, const std::string& text, char end = ',') {
    // One odd file name must not stop a strict reader.
    const std::string cell = (text.find_first_of("=+-@\t\r'") == 0 ? "'" : "") + validUtf8(text);
    // Some locales' spreadsheets split at a semicolon or a tab.
    if (cell.find_first_of(",\";\t\r\n") == std::string::npos) {
        stream << cell;
    } else {
        stream << std::quoted(cell, '"', '"');
    }
    stream << end;
}

void writeNumber(std::ostream& stream, double value) {
    stream << (std::isnan(value) ? "" : exactText(value)) << ',';
}

struct RowWriter {
    std::ostream& stream;
    const Snapshot& snapshot;
    std::span<const std::size_t> scores;
    std::optional<double> threshold;

    void header() const {
        stream << "path,set,role,label,predicted,confidence,h,g,entropy,accepted,";
        for (const std::size_t score : scores) {
            stream << "score_" << snapshot.scores[score].id << ',';
        }
        stream << (snapshot.rule ? "decomposition,problem\n" : "decomposition\n");
    }

    void place(const SetView& set, const std::string& path) const {
        writeText(stream, path);
        writeText(stream, set.name);
        stream << nameOf(set.role) << ',';
    }

    void scored(const SetView& set, std::size_t index) const {
        const SetColumns& columns = *set.columns;
        place(set, set.images->paths[index]);
        for (const std::int32_t label : {set.labelOf(index), columns.predicted[index]}) {
            writeText(stream,
                      label == noLabel ? "" : (*snapshot.classNames)[static_cast<std::size_t>(label)]);
        }
        for (const auto* column : {&columns.confidence, &columns.h, &columns.g, &columns.entropy}) {
            writeNumber(stream, (*column)[index]);
        }
        if (threshold) {
            stream << (columns.scores[snapshot.activeScore][index] >= *threshold ? '1' : '0');
        }
        stream << ',';
        for (const std::size_t score : scores) {
            writeNumber(stream, columns.scores[score][index]);
        }
        stream << nameOf(snapshot.model->decomposition) << (snapshot.rule ? ",\n" : "\n");
    }

    void failed(const SetView& set, const Problem& problem) const {
        place(set, problem.path);
        stream << ",,,,,,0," << std::string(scores.size() + 1, ',');
        writeText(stream, problem.reason, '\n');
    }
};

} // namespace

void writeCsv(std::ostream& stream, const Snapshot& snapshot, std::span<const std::size_t> scores,
              std::optional<double> threshold) {
    const RowWriter write{stream, snapshot, scores, threshold};
    write.header();
    for (const SetView& set : snapshot.sets) {
        if (set.role == Role::Fit) {
            continue;
        }
        for (std::size_t index = 0; index < set.images->size(); ++index) {
            if (set.isScored(index)) {
                write.scored(set, index);
            }
        }
        if (snapshot.rule) {
            for (const Problem& problem : *set.failures) {
                write.failed(set, problem);
            }
        }
    }
}

} // namespace oodscope
