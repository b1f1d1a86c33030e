// From an audit to its counts, and to the marks that act on it.
#include "metrics/cut.h"
#include "metrics/foreign_share.h"
#include "pipeline/analysis/scored_rows.h"
#include "pipeline/audit.h"
#include "pipeline/labels/class_naming.h"
#include "pipeline/threshold.h"

#include <unordered_set>

namespace oodscope {
namespace {

/// Copies are no further evidence, so each node counts once.
std::vector<double> distinctScores(const Review& review, const std::function<bool(const SetView&)>& wanted) {
    std::vector<double> scores;
    std::unordered_set<std::int32_t> groups;
    for (const SetView& set : review.snapshot->sets) {
        const std::vector<std::int32_t>& group = review.audit->sets.at(set.id).group;
        for (const std::uint32_t index :
             wanted(set) ? scoredImagesOf(*set.columns) : std::vector<std::uint32_t>()) {
            if (group[index] == noGroup || groups.insert(group[index]).second) {
                scores.push_back(set.columns->scores[review.snapshot->activeScore][index]);
            }
        }
    }
    std::ranges::sort(scores);
    return scores;
}

void weighForeign(Review& review) {
    const Snapshot& snapshot = *review.snapshot;
    const std::vector<double> idScores =
        distinctScores(review, [](const SetView& set) { return set.role == Role::Id; });

    for (const SetVerdicts& verdicts : verdictsAt(snapshot, *review.threshold).sets) {
        if (snapshot.find(verdicts.set)->role != Role::Audit || verdicts.scored == 0) {
            continue;
        }
        SetReview& set = review.sets.at(verdicts.set);
        set.foreignByChance = verdicts.expectedByChance;
        const std::vector<double> scores =
            distinctScores(review, [&](const SetView& any) { return any.id == verdicts.set; });
        set.different = scores.size();
        set.differentFlagged = countBelow(scores, *review.threshold);
        if (!idScores.empty()) {
            set.foreignShare = estimateForeignShare(idScores, scores);
        }
    }
}

/// Whether another copy stays in this image's place.
bool isExtraCopy(const Review& review, Finding finding, ImageRef image) {
    const Snapshot& snapshot = *review.snapshot;
    const auto rankOf = [&](SetId id) {
        const Role role = snapshot.find(id)->role;
        return std::tuple(role == Role::Ood, role, id);
    };
    const std::filesystem::path home = homeOf(*snapshot.find(image.set)->images, image.index);
    bool comesEarlier = true;
    return std::ranges::any_of(
        review.audit->groups[review.audit->sets.at(image.set).group[image.index]].images,
        [&](ImageRef other) {
            comesEarlier &= other != image;
            const SetView& set = *snapshot.find(other.set);
            // One file may lie in two sets.
            if (homeOf(*set.images, other.index) == home || !review.isKept(set, other.index)) {
                return false;
            }
            const bool isChosen = review.markOf(set, other.index) != nullptr;
            return finding == Finding::Duplicate ? other.set == image.set && (comesEarlier || isChosen)
                                                 : rankOf(other.set) < rankOf(image.set);
        });
}

MarkEdits editsFor(const Review& review, Finding finding, std::optional<SetId> scope,
                   const std::function<std::optional<Mark>(const SetView&, ImageRef)>& markFor) {
    MarkEdits edits;
    for (const ImageRef image : review.imagesWith(finding, scope)) {
        const SetView& set = *review.snapshot->find(image.set);
        if (auto mark = review.markOf(set, image.index) == nullptr ? markFor(set, image) : std::nullopt) {
            edits.emplace_back(homeOf(*set.images, image.index).native(), std::move(mark));
        }
    }
    return edits;
}

} // namespace

Review reviewOf(SnapshotPtr snapshot, std::shared_ptr<const Audit> audit, std::shared_ptr<const Marks> marks,
                std::optional<double> threshold) {
    Review review{std::move(snapshot),
                  std::move(audit),
                  marks ? std::move(marks) : std::make_shared<const Marks>(),
                  threshold,
                  {}};
    std::unordered_set<const Mark*> placed;
    for (const SetView& set : review.snapshot->sets) {
        SetReview& counts = review.sets[set.id];
        for (const std::uint32_t index : scoredImagesOf(*set.columns)) {
            const FindingSet findings = review.findingsOf(set, index);
            for (std::size_t kind = 0; !findings.empty() && kind < allFindings.size(); ++kind) {
                counts.found[kind] += findings.has(allFindings[kind].finding) ? 1 : 0;
            }
            if (const Mark* mark = review.markOf(set, index)) {
                placed.insert(mark);
                ++counts.marked[static_cast<std::size_t>(mark->decision)];
            }
        }
    }
    review.strayMarks = review.marks->size() - placed.size();
    if (review.audit && threshold) {
        weighForeign(review);
    }
    return review;
}

MarkEdits dropsFor(const Review& review, Finding finding, std::optional<SetId> scope) {
    const bool isOfCopies = finding == Finding::Duplicate || finding == Finding::Leak;
    return editsFor(review, finding, scope, [&](const SetView&, ImageRef image) {
        return !isOfCopies || isExtraCopy(review, finding, image) ? std::optional(Mark{Decision::Drop})
                                                                  : std::nullopt;
    });
}

MarkEdits relabelsFor(const Review& review, std::optional<SetId> scope) {
    return editsFor(review, Finding::LabelError, scope, [&](const SetView& set, ImageRef image) {
        return Mark{Decision::Relabel,
                    labelNameOf(*review.snapshot, set, review.audit->sets.at(set.id).suggested[image.index])};
    });
}

bool hasOtherClassesThanModel(const Snapshot& snapshot) {
    if (snapshot.boxes) {
        return false;
    }
    const auto isReference = [](const SetView& set) { return set.role == Role::Fit || set.role == Role::Id; };
    const bool hasReference = std::ranges::any_of(snapshot.sets, isReference);
    std::size_t classed = 0;
    std::size_t matched = 0;
    for (const SetView& set : snapshot.sets) {
        const std::vector<std::string>& names = labelNamesOf(snapshot, set);
        const bool wouldTeach = hasReference ? isReference(set) : isAudited(set);
        if (!wouldTeach || names.size() < 2 || (!set.fileLabels && areNoClasses(names))) {
            continue;
        }
        for (std::size_t index = 0; index < set.images->size(); ++index) {
            classed += givenNameOf(snapshot, set, index) != noLabel ? 1 : 0;
            matched += set.labelOf(index) != noLabel ? 1 : 0;
        }
    }
    return snapshot.model && snapshot.model->layout.features > 0 && !snapshot.isHeadFitted &&
           2 * matched < classed;
}

} // namespace oodscope
