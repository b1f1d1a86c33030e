#include "store/report/report.h"

#include "core/precision_trial.h"
#include "core/review_text.h"
#include "store/report/box_section.h"
#include "store/report/html.h"
#include "store/report/plots.h"

#include <format>

namespace oodscope {
namespace {

constexpr std::size_t mostThumbnails = 40;
constexpr std::size_t mostProblems = 200;

constexpr std::string_view opening = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root{color-scheme:light dark;--page:#f3f4f6;--card:#fff;--line:#dfe2e7;--text:#1b1f27;--muted:#5b6472;--accent:#1f63c6}
@media(prefers-color-scheme:dark){:root{--page:#15171b;--card:#1f2228;--line:#363b44;--text:#e8eaee;--muted:#a0a8b5;--accent:#7db1ff}}
body{margin:0 auto;max-width:1080px;padding:28px 20px;background:var(--page);color:var(--text);font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
h1{margin:0;font-size:26px}h2{margin:36px 0 4px;font-size:19px}h3{margin:0;font-size:15px}p{margin:4px 0}
small,figcaption,.muted,.legend,th{color:var(--muted)}
.tile,.plot,table,.images figure{background:var(--card);border:1px solid var(--line);border-radius:8px}
.tiles,.plots,.images{display:grid;gap:10px;margin:14px 0}
.tiles{grid-template-columns:repeat(auto-fill,minmax(165px,1fr))}
.tile{padding:10px 14px;color:inherit;text-decoration:none}.tile b{display:block;font-size:24px;line-height:1.3}
a.tile b{color:var(--accent)}a.tile:hover{border-color:var(--accent)}div.tile{color:var(--muted)}
table{border-spacing:0;width:100%;margin:14px 0;font-variant-numeric:tabular-nums}
td,th{padding:6px 14px;text-align:left;font-weight:400}tr+tr td{border-top:1px solid var(--line)}.counts :is(td,th):nth-child(n+3){text-align:right}
.plots{grid-template-columns:repeat(auto-fill,minmax(min(440px,100%),1fr))}.plot{margin:0;padding:14px;break-inside:avoid}
.legend,figcaption{font-size:13px}.legend span{margin-right:10px}.legend i{display:inline-block;width:9px;height:9px;margin-right:5px;border-radius:5px;background:currentColor}
svg{width:100%;fill:currentColor}svg text{font-size:11px;fill:var(--muted)}.grid{stroke:var(--line)}.guide{stroke:var(--text);stroke-dasharray:4 3}
.area{stroke:currentColor;stroke-width:1.4;fill-opacity:.16}.dots{stroke:currentColor;stroke-width:2.2;stroke-linecap:round;opacity:.75}.unusual{stroke-width:3}
.c0{color:#1f7fc4}.c1{color:#e08a00}.c2{color:#009e73}.c3{color:#cc79a7}.c4{color:#d55e00}.c5{color:#56b4e9}.c6{color:#8c6bd6}.c7{color:#8a8f99}
.images{grid-template-columns:repeat(auto-fill,minmax(124px,1fr))}.images figure{margin:0;padding:6px;break-inside:avoid}
.images img{display:block;width:100%;aspect-ratio:1;object-fit:contain;background:var(--page);border-radius:4px;margin-bottom:4px}
.images figcaption{font-size:12px;line-height:1.35}.images b{color:var(--text);font-weight:600}
</style>
)";

class Report {
public:
    Report(std::ostream& stream, const Findings& findings, const ThumbnailMaker& thumbnailOf)
        : stream_(stream), findings_(findings), review_(*findings.review), snapshot_(*review_.snapshot),
          thumbnailOf_(thumbnailOf) {}

    void write() {
        heading();
        overview();
        sets();
        if (findings_.boxes) {
            stream_ << boxSection(*findings_.boxes);
        }
        plots();
        for (const FindingInfo& kind : allFindings) {
            section(kind);
        }
        unreadable();
        stream_ << "</body></html>\n";
    }

private:
    void paragraph(std::string_view text, std::string_view look = "") {
        stream_ << std::format("<p class=\"{}\">{}</p>\n", look, escaped(text));
    }

    void heading() {
        std::string names;
        for (const SetView& set : snapshot_.sets) {
            names += isAudited(set) ? (names.empty() ? " of " : ", ") + set.name : "";
        }
        stream_ << opening
                << std::format("<title>Audit{0}</title></head><body>\n<h1>Audit{0}</h1>\n", escaped(names));
        const ModelInfo& model = *snapshot_.model;
        paragraph(std::format("Made by oodscope with {} ({}, {} head). The score is {}{}.", model.name,
                              model.architecture, model.head, snapshot_.scores[snapshot_.activeScore].id,
                              review_.threshold
                                  ? std::format(", and images below {:.5g} are flagged", *review_.threshold)
                                  : ""),
                  "muted");
        if (model.preprocessingOrigin == PreprocessingOrigin::Guessed) {
            paragraph("The model's preprocessing is a guess. " + model.preprocessingCheck, "muted");
        }
        if (!model.precision.isExact()) {
            paragraph(accountOf(model.precision), "muted");
        }
        for (const std::string& note : model.notes) {
            paragraph(note, "muted");
        }
    }

    void tile(std::string_view key, std::string_view title, std::optional<std::size_t> count,
              std::string_view aside) {
        const bool leads = count.value_or(0) > 0;
        stream_ << (leads ? std::format(R"(<a class="tile" href="#{}">)", key) : R"(<div class="tile">)")
                << std::format("{}<b>{}</b><small>{}&nbsp;</small>", title, count ? groupedText(*count) : "–",
                               escaped(aside))
                << (leads ? "</a>\n" : "</div>\n");
    }

    std::size_t failed() const {
        std::size_t files = 0;
        for (const SetView& set : snapshot_.sets) {
            files += set.counts.failed;
        }
        return files;
    }

    void overview() {
        stream_ << "<div class=\"tiles\">\n";
        for (const FindingInfo& kind : allFindings) {
            tile(kind.key, kind.title,
                 wasChecked(review_, kind.finding, {}) ? std::optional(review_.count(kind.finding, {}))
                                                       : std::nullopt,
                 asideOn(review_, kind.finding, {}));
        }
        tile("unreadable", "Unreadable", failed(), "");
        stream_ << "</div>\n";
        for (const Finding finding : {Finding::Foreign, Finding::LabelError}) {
            for (const std::string& remark : remarksOn(review_, finding, {})) {
                paragraph(std::format("{}. {}", infoOf(finding).title, remark));
            }
        }
    }

    void sets() {
        stream_ << "<table "
                   "class=\"counts\"><tr><th>Set<th>Role<th>Found<th>Scored<th>Failed<th>Skipped<th>Marked "
                   "keep<th>Dropped<th>Relabelled\n";
        for (const SetView& set : snapshot_.sets) {
            stream_ << "<tr><td>" << escaped(set.name) << "<td>" << nameOf(set.role);
            const auto [keep, drop, relabel] = review_.sets.at(set.id).marked;
            for (const std::size_t count : {set.counts.found, set.counts.scored, set.counts.failed,
                                            set.counts.skipped, keep, drop, relabel}) {
                stream_ << "<td>" << groupedText(count);
            }
        }
        stream_ << "</table>\n";
        for (const SetView& set : snapshot_.sets) {
            for (const std::string& note : set.notes) {
                paragraph(set.name + ": " + note, "muted");
            }
        }
    }

    void plots() {
        stream_ << "<div class=\"plots\">\n" << scorePlot(review_) << mapPlot(review_) << classPlot(review_);
        for (std::size_t place = 0; place < snapshot_.sets.size(); ++place) {
            if (const auto& calibration = findings_.sets[place].calibration;
                calibration && snapshot_.showsByDefault(snapshot_.sets[place])) {
                stream_ << reliabilityPlot(snapshot_.sets[place], *calibration);
            }
        }
        stream_ << "\n</div>\n";
    }

    void thumbnail(Finding finding, const SetView& set, std::size_t index) {
        const std::string place =
            (snapshot_.sets.size() > 1 ? set.name + ": " : "") + set.images->paths[index];
        const std::string reason =
            finding == Finding::Foreign
                ? std::format("score {:.4g}", set.columns->scores[snapshot_.activeScore][index])
                : reasonFor(review_, finding, set, index);
        stream_ << std::format(R"(<figure><img alt="" src="{}"><figcaption>)",
                               jpegAsUrl(thumbnailOf_(set, index)));
        if (finding == Finding::LabelError) {
            stream_ << "Labelled " << escaped((*snapshot_.classNames)[set.labelOf(index)]) << "<br>";
        }
        stream_ << (reason.empty() ? "" : "<b>" + escaped(reason) + "</b><br>") << escaped(place);
        if (const Mark* mark = review_.markOf(set, index)) {
            stream_ << "<br>Marked: " << decisionNames.at(static_cast<std::size_t>(mark->decision)) << ' '
                    << escaped(mark->label);
        }
        stream_ << "</figcaption></figure>\n";
    }

    void section(const FindingInfo& kind) {
        const std::vector<ImageRef> images = review_.imagesWith(kind.finding, {});
        if (images.empty()) {
            return;
        }
        stream_ << std::format("<h2 id=\"{}\">{}: {}</h2>\n", kind.key, kind.title,
                               groupedText(images.size()));
        paragraph(
            std::string(kind.summary) +
                (images.size() > mostThumbnails
                     ? std::format(" The first {} are shown; the JSON export lists all.", mostThumbnails)
                     : ""),
            "muted");
        for (const std::string& remark : remarksOn(review_, kind.finding, {})) {
            paragraph(remark);
        }
        stream_ << "<div class=\"images\">\n";
        for (const auto [set, index] : std::span(images).first(std::min(images.size(), mostThumbnails))) {
            thumbnail(kind.finding, *snapshot_.find(set), index);
        }
        stream_ << "</div>\n";
    }

    void unreadable() {
        if (failed() == 0) {
            return;
        }
        stream_ << std::format(
            "<h2 id=\"unreadable\">Unreadable: {}</h2>\n<table><tr><th>Set<th>File<th>Reason\n",
            groupedText(failed()));
        for (const SetView& set : snapshot_.sets) {
            const std::size_t shown = std::min(set.failures->size(), mostProblems);
            for (const Problem& problem : std::span(*set.failures).first(shown)) {
                stream_ << std::format("<tr><td>{}<td>{}<td>{}\n", escaped(set.name), escaped(problem.path),
                                       escaped(problem.reason));
            }
            if (shown < set.failures->size()) {
                stream_ << std::format("<tr><td>{}<td>and {} more<td>\n", escaped(set.name),
                                       groupedText(set.failures->size() - shown));
            }
        }
        stream_ << "</table>\n";
    }

    std::ostream& stream_;
    const Findings& findings_;
    const Review& review_;
    const Snapshot& snapshot_;
    const ThumbnailMaker& thumbnailOf_;
};

} // namespace

void writeReport(std::ostream& stream, const Findings& findings, const ThumbnailMaker& thumbnailOf) {
    Report(stream, findings, thumbnailOf).write();
}

} // namespace oodscope
