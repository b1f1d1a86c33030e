#include "app/cli/box_tables.h"

#include "app/cli/table.h"
#include "core/few_images.h"

#include <format>

namespace oodscope {
namespace {

std::string withInterval(const std::optional<Estimate>& estimate) {
    if (estimate && !hasInterval(*estimate)) {
        return fourPlaces(estimate->value);
    }
    return estimate ? std::format("{:.4f} [{:.3f}, {:.3f}]", estimate->value, estimate->low, estimate->high)
                    : "-";
}

TableRow cellsOf(TableRow row, const BoxFigures& figures) {
    const BoxCounts& counts = figures.counts;
    const bool isJudged = figures.own || counts.recall();
    row.push_back(std::to_string(counts.kept));
    for (const std::size_t count : {counts.matched, counts.mistaken, counts.missed}) {
        row.push_back(isJudged ? std::to_string(count) : "-");
    }
    row.insert(row.end(), {figures.own ? percent(figures.own->precision) : "-", percent(counts.recall()),
                           figures.own ? fourPlaces(figures.own->dEce) : "-",
                           figures.own ? fourPlaces(figures.own->noiseFloor) : "-"});
    return row;
}

TableRow headings(TableRow first) {
    first.insert(first.end(),
                 {"Kept", "Matched", "False", "Missed", "Precision", "Recall", "D-ECE", "Floor"});
    return first;
}

void printMethods(std::ostream& stream, const SetBoxFindings& set) {
    std::vector<TableRow> rows{{set.name + ", by method", "Boxes", "D-ECE [95 %]", "Floor", "Change [95 %]",
                                "AP [95 %]", "Own boxes", "Their D-ECE"}};
    for (const BoxMethod& method : set.comparison.methods) {
        rows.push_back({method.title, std::to_string(method.boxes), withInterval(method.dEce),
                        method.dEce ? fourPlaces(method.noiseFloor) : "-", withInterval(method.change),
                        withInterval(method.averagePrecision), std::to_string(method.ownBoxes),
                        fourPlaces(method.ownDEce)});
    }
    printTable(stream << '\n', std::move(rows), 1);
    for (const std::string& note : set.comparison.notes) {
        stream << printable(note) << '\n';
    }
}

void printClasses(std::ostream& stream, const BoxInputs& inputs, const SetBoxFindings& set) {
    constexpr std::size_t shown = 5;
    std::vector<TableRow> rows{headings({set.name + ", most kept classes"})};
    for (const ClassBoxFigures& own : std::span(set.classes).first(std::min(shown, set.classes.size()))) {
        rows.push_back(cellsOf({inputs.classNames[own.classIndex]}, own));
    }
    printTable(stream << '\n', std::move(rows), 1);
}

} // namespace

void printBoxes(std::ostream& stream, const BoxFindings& findings) {
    const BoxInputs& inputs = *findings.inputs;
    stream << printable(std::format("Boxes of {} that score at least {}, matched at an IoU of {}:",
                                    inputs.name, inputs.settings.leastScore, inputs.settings.leastIou))
           << '\n';
    std::vector<TableRow> rows{headings({"Set", "Images", "With no box"})};
    for (const SetBoxFindings& set : findings.sets) {
        rows.push_back(cellsOf({set.name, std::to_string(set.images), std::to_string(set.imagesWithNoBox)},
                               set.figures));
    }
    printTable(stream, std::move(rows), 1);
    if (!inputs.labels) {
        stream << "For precision, D-ECE and AP, give COCO annotations with --labels.\n";
    }
    for (const SetBoxFindings& set : findings.sets) {
        for (const std::string& note : set.notes) {
            stream << printable(set.name + ": " + note) << '\n';
        }
    }
    for (const SetBoxFindings& set : findings.sets) {
        if (set.labelledImages > 0) {
            printMethods(stream, set);
            printClasses(stream, inputs, set);
        }
    }
}

} // namespace oodscope
