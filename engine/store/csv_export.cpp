#include "core/head_study.h"
#include "core/review.h"
#include "store/csv_cells.h"
#include "store/exports.h"

#include <utility>

namespace oodscope {
namespace {

struct RowWriter {
    std::ostream& stream;
    const Snapshot& snapshot;
    std::span<const std::size_t> scores;
    std::optional<double> threshold;
    const Review* review;

    bool hasUnknown() const { return snapshot.model->layout.hasUnknown; }
    bool isExact() const { return snapshot.model->precision.isExact(); }
    bool hasAudit() const { return review != nullptr && review->audit; }
    bool hasMarks() const { return review != nullptr && !review->marks->empty(); }

    void header() const {
        stream << "path,set,role,label,predicted,confidence,h,g,entropy,accepted,";
        for (const std::size_t score : scores) {
            stream << "score_" << snapshot.scores[score].id << ',';
        }
        stream << (hasUnknown() ? "unknown," : "")
               << (hasAudit() ? "label_quality,suggested_label,duplicate_group,isolation,findings," : "")
               << (hasMarks() ? "mark,new_label," : "") << (isExact() ? "" : "precision,")
               << (snapshot.rule ? "decomposition,problem\n" : "decomposition\n");
    }

    void place(const SetView& set, const std::string& path) const {
        writeText(stream, path);
        writeText(stream, set.name);
        stream << nameOf(set.role) << ',';
    }

    void audited(const SetView& set, std::size_t index) const {
        const SetAudit& audit = review->audit->sets.at(set.id);
        const FindingSet findings = review->findingsOf(set, index);
        writeNumber(stream, audit.labelQuality[index]);
        writeText(stream,
                  findings.has(Finding::LabelError) ? (*snapshot.classNames)[audit.suggested[index]] : "");
        stream << (audit.group[index] == noGroup ? "" : std::to_string(audit.group[index] + 1)) << ',';
        writeNumber(stream, audit.isolation[index]);
        for (const char* gap = ""; const FindingInfo& kind : allFindings) {
            if (findings.has(kind.finding)) {
                stream << std::exchange(gap, " ") << kind.key;
            }
        }
        stream << ',';
    }

    void marked(const Mark* mark) const {
        stream << (mark != nullptr ? decisionNames.at(static_cast<std::size_t>(mark->decision)) : "") << ',';
        writeText(stream, mark != nullptr ? mark->label : "");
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
        if (hasUnknown()) {
            stream << (isCalledUnknown(snapshot.outputsOf(set, index)) ? "1," : "0,");
        }
        if (hasAudit()) {
            audited(set, index);
        }
        if (hasMarks()) {
            marked(review->markOf(set, index));
        }
        if (!isExact()) {
            stream << nameOf(snapshot.model->precision.format) << ',';
        }
        stream << nameOf(snapshot.model->decomposition) << (snapshot.rule ? ",\n" : "\n");
    }

    void failed(const SetView& set, const Problem& problem) const {
        place(set, problem.path);
        stream << ",,,,,,0,"
               << std::string(scores.size() + 1 + (hasUnknown() ? 1 : 0) + (hasAudit() ? 5 : 0) +
                                  (hasMarks() ? 2 : 0) + (isExact() ? 0 : 1),
                              ',');
        writeText(stream, problem.reason, '\n');
    }
};

} // namespace

void writeCsv(std::ostream& stream, const Snapshot& snapshot, std::span<const std::size_t> scores,
              std::optional<double> threshold, const Review* review) {
    const RowWriter write{stream, snapshot, scores, threshold, review};
    write.header();
    for (const SetView& set : snapshot.sets) {
        if (review != nullptr ? !snapshot.showsByDefault(set) : set.role == Role::Fit) {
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
