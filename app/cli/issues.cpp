#include "app/cli/issues.h"

#include "app/cli/table.h"
#include "app/cli/waiting.h"
#include "core/review_text.h"
#include "core/setup.h"
#include "pipeline/audit.h"
#include "pipeline/audit_export.h"

#include <format>
#include <iostream>

namespace oodscope {
namespace {

void printWorstLabels(std::ostream& stream, const Review& review) {
    constexpr std::size_t shown = 5;
    const std::vector<ImageRef> images = review.imagesWith(Finding::LabelError, {});
    std::vector<TableRow> rows{{"Likeliest label errors", "Set", "Label", ""}};
    for (const auto [id, index] : std::span(images).first(std::min(images.size(), shown))) {
        const SetView& set = *review.snapshot->find(id);
        rows.push_back({set.images->paths[index], set.name,
                        (*review.snapshot->classNames)[set.labelOf(index)],
                        reasonFor(review, Finding::LabelError, set, index)});
    }
    if (!images.empty()) {
        printTable(stream << '\n', rows, 4);
    }
}

void printMarks(std::ostream& stream, const Review& review) {
    for (const SetView& set : review.snapshot->sets) {
        if (const auto [keep, drop, relabel] = review.sets.at(set.id).marked; keep + drop + relabel > 0) {
            stream << printable(std::format("{}: {} marked keep, {} dropped, {} relabelled.", set.name, keep,
                                            drop, relabel))
                   << '\n';
        }
    }
}

} // namespace

void prepareIssues(Session& session, const ResultOptions& options) {
    const SnapshotPtr snapshot = settled(session);
    const IssueOptions& issues = options.issues;
    const auto has = [&](Role role) {
        return std::ranges::find(snapshot->sets, role, &SetView::role) != snapshot->sets.end();
    };
    if (issues.mostExcess && !(has(Role::Audit) && (has(Role::Id) || snapshot->rule))) {
        throw InputError("--max-excess holds an audit set against ID images. Give --audit and --id.");
    }
    if (!options.files.cleanCopy.empty()) {
        checkCleanCopyFolder(*snapshot, options.files.cleanCopy);
    }
    const bool isCalledFor = options.wantsIssues() && !options.acceptsMapping &&
                             options.files.threshold.empty() && !snapshot->rule &&
                             hasOtherClassesThanModel(*snapshot);
    if (isCalledFor && !issues.fitsHead) {
        std::cerr << "The labels are not the model's classes, so a head is fitted on them. --own-head "
                     "prevents that.\n";
    }
    const bool fitsHead = issues.fitsHead.value_or(wantsHead(*snapshot) || isCalledFor);
    if (fitsHead && !options.files.threshold.empty()) {
        throw InputError("--export-threshold needs the model's own head. Give --own-head.");
    }
    session.chooseHead(fitsHead);
    if (fitsHead) {
        finish(session, [](const Snapshot&) {});
    }
}

std::shared_ptr<const Review> reviewFor(const Findings& findings, const ResultOptions& options, Marks marks) {
    if (!options.wantsIssues() && marks.empty() && options.files.kept.empty() &&
        options.files.cleanCopy.empty()) {
        return nullptr;
    }
    std::shared_ptr<const Audit> audit;
    if (options.wantsIssues()) {
        const AuditDepth depth = options.files.report.empty() ? AuditDepth::Checks : AuditDepth::ChecksAndMap;
        audit = auditOf(*findings.snapshot, depth, printingProgress("Checking the images"));
    }
    const auto review = [&] {
        return reviewOf(findings.snapshot, audit, std::make_shared<const Marks>(marks), findings.threshold);
    };
    // Copies last, so that the one that stays is not dropped for another reason. A drop comes before a
    // relabel.
    std::vector<Finding> drops = options.issues.drops;
    std::ranges::stable_partition(
        drops, [](Finding finding) { return finding != Finding::Duplicate && finding != Finding::Leak; });
    for (const Finding finding : drops) {
        applyEdits(marks, dropsFor(review(), finding, {}));
    }
    if (options.issues.relabels) {
        applyEdits(marks, relabelsFor(review(), {}));
    }
    return std::make_shared<const Review>(review());
}

void printIssues(std::ostream& stream, const Review& review) {
    if (!review.audit) {
        printMarks(stream << '\n', review);
        return;
    }
    std::vector<TableRow> rows{{"Findings"}};
    for (const FindingInfo& kind : allFindings) {
        rows.push_back({std::string(kind.title)});
    }
    rows.push_back({"Unreadable"});
    for (const SetView& set : review.snapshot->sets) {
        rows.front().push_back(set.name);
        for (auto row = rows.begin(); const FindingInfo& kind : allFindings) {
            (++row)->push_back(wasChecked(review, kind.finding, set.id)
                                   ? std::to_string(review.count(kind.finding, set.id))
                                   : "-");
        }
        rows.back().push_back(std::to_string(set.counts.failed));
    }
    printTable(stream << '\n', rows, 1);
    stream << '\n';
    for (const FindingInfo& kind : allFindings) {
        for (const std::string& remark : remarksOn(review, kind.finding, {})) {
            stream << printable(std::format("{}. {}", kind.title, remark)) << '\n';
        }
    }
    printMarks(stream, review);
    printWorstLabels(stream, review);
}

void checkGate(const Review& review, double mostExcess) {
    for (const SetView& set : review.snapshot->sets) {
        const std::optional<double> byChance = review.sets.at(set.id).foreignByChance;
        if (set.role == Role::Audit && !byChance) {
            throw InputError("--max-excess cannot judge " + set.name +
                             ": there is no threshold, or none of its images could be read.");
        }
        const std::size_t flagged = review.count(Finding::Foreign, set.id);
        if (const double excess =
                byChance ? (static_cast<double>(flagged) - *byChance) / static_cast<double>(set.counts.scored)
                         : 0;
            excess > mostExcess) {
            throw GateFailed(std::format("{} has {} flagged images, where chance gives {:.0f}. That is {} of "
                                         "the set too many, and --max-excess allows {}.",
                                         set.name, flagged, *byChance, percent(excess), percent(mostExcess)));
        }
    }
}

} // namespace oodscope
