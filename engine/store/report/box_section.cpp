#include "store/report/box_section.h"

#include "core/few_images.h"
#include "store/report/html.h"

#include <format>

namespace oodscope {
namespace {

std::string cellOf(const std::optional<Estimate>& estimate) {
    if (estimate && !hasInterval(*estimate)) {
        return std::format("<td>{:.3f}", estimate->value);
    }
    return estimate
               ? std::format("<td>{:.3f} ({:.3f} to {:.3f})", estimate->value, estimate->low, estimate->high)
               : "<td>–";
}

} // namespace

std::string boxSection(const BoxFindings& findings) {
    const BoxSettings& settings = findings.inputs->settings;
    std::string html;
    for (const SetBoxFindings& set : findings.sets) {
        if (set.comparison.methods.empty()) {
            continue;
        }
        const BoxCounts& counts = set.figures.counts;
        html += std::format(
            "<h2>Boxes in {}</h2>\n<p>At a score of {} and an IoU of {}: {} matched, {} false and {} "
            "missed.</p>\n"
            "<table class=\"counts\"><tr><th>Method<th>Boxes<th>D-ECE (95 %)<th>Noise floor<th>AP (95 %)\n",
            escaped(set.name), settings.leastScore, settings.leastIou, counts.matched, counts.mistaken,
            counts.missed);
        for (const BoxMethod& method : set.comparison.methods) {
            html +=
                std::format("<tr><td>{}<td>{}{}<td>{}{}\n", escaped(method.title), method.boxes,
                            cellOf(method.dEce), method.dEce ? std::format("{:.3f}", method.noiseFloor) : "–",
                            cellOf(method.averagePrecision));
        }
        html += "</table>\n";
        for (const std::vector<std::string>* notes : {&set.notes, &set.comparison.notes}) {
            for (const std::string& note : *notes) {
                html += std::format("<p class=\"muted\">{}</p>\n", escaped(note));
            }
        }
    }
    return html;
}

} // namespace oodscope
