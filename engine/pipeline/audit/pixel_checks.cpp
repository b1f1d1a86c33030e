#include "audit/quality.h"
#include "core/review.h"
#include "pipeline/audit/checks.h"

namespace oodscope {

void checkPixels(Audit& audit, const Snapshot& snapshot, const Corpus& corpus) {
    std::size_t image = 0;
    for (const SetView& set : snapshot.sets) {
        const std::size_t count = set.images->size();
        const std::vector unknown(count, std::numeric_limits<float>::quiet_NaN());
        SetAudit& own = audit.sets[set.id];
        own.group.resize(count, noGroup);
        own.node.resize(count);
        own.size.resize(count);
        own.edgeWidth = own.isolation = unknown;
        own.labelQuality.assign(unknown.begin(), unknown.end());
        own.suggested.resize(count, noLabel);
        std::vector<const ImageMeasures*> measures(count);
        for (; image < corpus.images.size() && corpus.images[image].set == set.id; ++image) {
            const std::size_t index = corpus.images[image].index;
            own.node[index] = corpus.nodeOf[image];
            measures[index] = corpus.measures[image];
            if (measures[index] == nullptr) {
                ++own.unmeasured;
            } else {
                own.size[index] = measures[index]->size;
                own.edgeWidth[index] = measures[index]->edgeWidth;
            }
        }
        own.findings = isAudited(set) ? judgeQuality(measures) : std::vector<FindingSet>(count);
    }
}

void listCopies(Audit& audit, const Snapshot& snapshot, const Corpus& corpus) {
    std::map<std::uint32_t, std::vector<std::uint32_t>> copiesOfFirst;
    for (std::uint32_t image = 0; image < corpus.images.size(); ++image) {
        if (const std::uint32_t first = corpus.firstOfNode[corpus.nodeOf[image]]; first != image) {
            copiesOfFirst.try_emplace(first, 1, first).first->second.push_back(image);
        }
    }
    const auto meritOf = [&](std::uint32_t image) {
        const auto [set, index] = corpus.images[image];
        // The same prediction for all copies, so that it only tells labels apart.
        const ImageRef first = corpus.images[corpus.firstOfNode[corpus.nodeOf[image]]];
        const bool agrees =
            snapshot.find(set)->labelOf(index) == snapshot.find(first.set)->columns->predicted[first.index];
        const bool isMislabelled = audit.sets.at(set).findings[index].has(Finding::LabelError);
        return std::tuple(agrees, !isMislabelled, corpus.measures[image]->size.area(),
                          snapshot.find(set)->images->stamps[index].size);
    };
    for (auto& entry : copiesOfFirst) {
        std::vector<std::uint32_t>& copies = entry.second;
        std::ranges::stable_sort(copies, std::greater(), meritOf);
        DuplicateGroup group{.isExact = true};
        std::map<SetId, std::size_t> copiesInSet;
        for (const std::uint32_t image : copies) {
            group.images.push_back(corpus.images[image]);
            group.isExact &= corpus.measures[image]->pixelHash == corpus.measures[copies.front()]->pixelHash;
            ++copiesInSet[corpus.images[image].set];
        }
        if (copiesInSet.size() == 1 && !isAudited(*snapshot.find(group.images.front().set))) {
            continue;
        }
        for (const auto [set, index] : group.images) {
            SetAudit& own = audit.sets.at(set);
            own.group[index] = static_cast<std::int32_t>(audit.groups.size());
            own.findings[index].add(Finding::Duplicate,
                                    copiesInSet[set] > 1 && isAudited(*snapshot.find(set)));
            own.findings[index].add(Finding::Leak, copiesInSet.size() > 1);
        }
        audit.groups.push_back(std::move(group));
    }
}

} // namespace oodscope
