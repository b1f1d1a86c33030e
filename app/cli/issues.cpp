#include "app/cli/issues.h"

#include "app/cli/table.h"
#include "app/cli/waiting.h"
#include "core/review_text.h"
#include "core/setup.h"
#include "pipeline/audit.h"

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

bool beatsChance(const Snapshot& snapshot) {
    return std::ranges::any_of(snapshot.sets, [&](const SetView& set) {
        return set.calibration &&
               isClearlyAboveChance(set.calibration->accuracy, snapshot.classNames->size());
    });
}

/// Or a list that nothing was taken from would pass for a clean one.
void requireCheck(const Review& review, Finding finding, const std::string& flag) {
    if (!wasChecked(review, finding, {})) {
        const std::vector<std::string> remarks = remarksOn(review, finding, {});
        throw InputError(flag + " has nothing to go by. " +
                         (remarks.empty() ? "The sets do not allow that check." : remarks.front()));
    }
}

void printMarks(std::ostream& stream, const Review& review) {
    if (review.strayMarks > 0) {
        stream << remarkOnStrayMarks(review) << '\n';
    }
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
    if (issues.mostExcess && !(snapshot->has(Role::Audit) && (snapshot->has(Role::Id) || snapshot->rule))) {
        throw InputError("--max-excess holds an audit set against ID images. Give --audit and --id.");
    }
    // Another head is another scale, which a number or a gate that was set for the model's own must not meet.
    const bool isCalledFor = !issues.fitsHead && options.wantsIssues() && !issues.mostExcess &&
                             !std::holds_alternative<FixedCut>(options.goal) && !options.acceptsMapping &&
                             options.files.threshold.empty() && hasOtherClassesThanModel(*snapshot);
    if (!issues.fitsHead.value_or(isCalledFor)) {
        session.chooseHead(false);
        return;
    }
    if (!options.files.threshold.empty()) {
        throw InputError("--export-threshold needs the model's own head. Give --own-head.");
    }
    if (isCalledFor) {
        std::cerr << "The labels are not the model's classes, so a head is fitted on them. --own-head "
                     "prevents that.\n";
    }
    session.chooseHead(true);
    const SnapshotPtr fitted = finish(session, [](const Snapshot&) {});
    if (!fitted->isHeadFitted && !isCalledFor) {
        throw InputError(fitted->setup->whyNoHead);
    }
    if (isCalledFor && !(fitted->isHeadFitted && beatsChance(*fitted))) {
        std::cerr << printable(fitted->isHeadFitted ? "The head cannot tell them apart."
                                                    : fitted->setup->whyNoHead)
                  << " So the model keeps its own.\n";
        session.chooseHead(false);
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
        const Review now = review();
        requireCheck(now, finding, "--drop " + std::string(infoOf(finding).key));
        applyEdits(marks, dropsFor(now, finding, {}));
    }
    if (options.issues.relabels) {
        const Review now = review();
        requireCheck(now, Finding::LabelError, "--relabel");
        applyEdits(marks, relabelsFor(now, {}));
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
        if (set.role == Role::Audit && (!byChance || set.counts.failed > set.counts.scored)) {
            throw InputError("--max-excess cannot judge " + set.name +
                             ": there is no threshold, or most of its files cannot be read.");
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
