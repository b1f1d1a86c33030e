#include "pipeline/audit.h"

#include "audit/isolation.h"
#include "audit/map_layout.h"
#include "core/precision_trial.h"
#include "core/setup.h"
#include "pipeline/audit/checks.h"
#include "pipeline/audit/remembered.h"
#include "pipeline/work/set_labels.h"

#include <format>
#include <utility>

namespace oodscope {

struct AuditParts {
    std::shared_ptr<const Corpus> corpus;
    Digest features;
    std::shared_ptr<const NeighbourGraph> graph;
};

namespace {

constexpr std::size_t neighbours = 20;

Digest digestOf(const Points& points) {
    KeyMaker key("features");
    for (const float* row : points.rows) {
        key.add(std::span(row, points.dimensions));
    }
    return key.key();
}

std::optional<Digest> cacheKey(const Snapshot& snapshot, std::string_view purpose, Digest features) {
    KeyMaker key(purpose);
    key.add(std::span(&features, 1));
    return usesCache(snapshot) ? std::optional(key.key()) : std::nullopt;
}

void findIsolated(Audit& audit, const Snapshot& snapshot, const AuditParts& parts, const Points& points,
                  const JobControl& control) {
    // Known outliers would be company for unknown ones, and would widen what is usual.
    std::vector<bool> counts(points.size());
    for (std::size_t image = 0; image < parts.corpus->images.size(); ++image) {
        if (isAudited(*snapshot.find(parts.corpus->images[image].set))) {
            counts[parts.corpus->nodeOf[image]] = true;
        }
    }
    if (points.dimensions == 0 || std::cmp_less(std::ranges::count(counts, true), fewestPointsForIsolation)) {
        audit.isolationNote =
            points.dimensions == 0
                ? "This model gives no features, so no image has neighbours."
                : std::format("The check needs {} different images.", fewestPointsForIsolation);
        return;
    }
    const std::vector<float> isolation = isolationOf(points, *parts.graph, counts, control);
    for (const auto [id, index] : parts.corpus->images) {
        if (SetAudit& set = audit.sets.at(id); isAudited(*snapshot.find(id))) {
            set.isolation[index] = isolation[set.node[index]];
            set.findings[index].add(Finding::Isolated, set.isolation[index] > isolatedAbove);
        }
    }
}

Audit check(const Snapshot& snapshot, const JobControl& control, const Audit* earlier) {
    const AuditParts before = earlier != nullptr ? *earlier->parts : AuditParts();
    AuditParts parts = before;
    if (!parts.corpus || parts.corpus->basis != corpusBasisOf(snapshot)) {
        parts.corpus = std::make_shared<const Corpus>(corpusOf(snapshot, control.part(0, 0.55)));
    }
    const Points points = parts.corpus->featuresIn(snapshot);
    parts.features = digestOf(points);
    const bool hasSameFeatures = before.graph && before.features == parts.features;
    if (!hasSameFeatures) {
        const std::size_t degree = points.dimensions == 0 ? 0 : degreeAmong(points.size(), neighbours);
        auto edges =
            remembered<Neighbour>(cacheKey(snapshot, "graph 2", parts.features), points.size() * degree, [&] {
                return neighbourGraph(points, degree, control.part(0.55, 0.9)).edges;
            });
        parts.graph = std::make_shared<const NeighbourGraph>(degree, std::move(edges));
    }
    Audit audit{.basis = auditBasisOf(snapshot), .map = hasSameFeatures ? earlier->map : nullptr};
    checkPixels(audit, snapshot, *parts.corpus);
    findIsolated(audit, snapshot, parts, points, control.part(0.9, 0.93));
    checkLabels(audit, snapshot, *parts.corpus, *parts.graph, control.part(0.93, 1));
    listCopies(audit, snapshot, *parts.corpus);
    audit.parts = std::make_shared<const AuditParts>(std::move(parts));
    return audit;
}

} // namespace

std::string auditBasisOf(const Snapshot& snapshot) {
    const auto isWaiting = [](const SetView& set) { return set.counts.waiting > 0; };
    const bool awaitsHead = wantsHead(snapshot) && !snapshot.isHeadFitted;
    if (!snapshot.model || snapshot.sets.empty() || awaitsHead ||
        std::ranges::any_of(snapshot.sets, isWaiting)) {
        return {};
    }
    KeyMaker key(snapshot.model->hash + describe(snapshot.model->preprocessing) +
                 keyOf(snapshot.model->precision) + (snapshot.labelOffer ? "offer" : ""));
    for (const SetView& set : snapshot.sets) {
        key.add(std::span(labelTableOf(set)));
        key.add(std::span(&set.role, 1));
    }
    return corpusBasisOf(snapshot) + hexOf(key.key());
}

std::shared_ptr<const Audit> auditOf(const Snapshot& snapshot, AuditDepth depth, const JobControl& control,
                                     const Audit* earlier) {
    const bool wantsMap = depth == AuditDepth::ChecksAndMap && snapshot.model->layout.features > 0;
    const bool holds = earlier != nullptr && earlier->basis == auditBasisOf(snapshot);
    const double checking = holds ? 0 : wantsMap ? 0.75 : 1;
    Audit audit = holds ? *earlier : check(snapshot, control.part(0, checking), earlier);
    if (wantsMap && !audit.map) {
        const Points points = audit.parts->corpus->featuresIn(snapshot);
        audit.map = std::make_shared<const std::vector<MapPoint>>(
            remembered<MapPoint>(cacheKey(snapshot, "map 1", audit.parts->features), points.size(), [&] {
                return layOutMap(points, *audit.parts->graph, control.part(checking, 1));
            }));
    }
    return std::make_shared<const Audit>(std::move(audit));
}

} // namespace oodscope
