#include "pipeline/stored_cut.h"

#include "core/marks.h"
#include "pipeline/audit/head_plan.h"
#include "pipeline/work/score_choices.h"
#include "score/methods.h"
#include "score/registry.h"

#include <ranges>

namespace oodscope {
namespace {

/// The sets whose images have a say in the scores of others.
std::vector<const SetSetup*> referencesOf(const Setup& setup, const OutputLayout& layout) {
    const auto found = std::ranges::find(scoreRegistry(), setup.score, &ScoreMethod::id);
    const ScoreMethod& method = found == scoreRegistry().end() ? autoScore : **found;
    // Such a model's default has no statistics.
    const bool isFitted = method.needs.referenceImages &&
                          !(&method == &autoScore && (layout.isDetector() || layout.features == 0));
    const Role source = sourceRoleOf(method.kind(), layout, [&](Role role) {
        return std::ranges::count(setup.sets, role, &SetSetup::role) > 0;
    });
    const bool hasLabelledReference = std::ranges::any_of(setup.sets, [&](const SetSetup& set) {
        const auto isInFolder = [](const std::string& path) { return path.find('/') != std::string::npos; };
        return isReferenceRole(set.role) &&
               (!setup.labelFile.empty() || std::ranges::any_of(set.images->paths, isInFolder));
    });
    std::vector<const SetSetup*> references;
    for (const SetSetup& set : setup.sets) {
        if (method.kind() == ScoreKind::Pooled || (isFitted && set.role == source) ||
            (setup.run->wantsHead && teachesHead(set.role, hasLabelledReference))) {
            references.push_back(&set);
        }
    }
    return references;
}

bool haveSameFiles(const SetSetup* one, const SetSetup* other) {
    const ImageList& list = *one->images;
    const ImageList& otherList = *other->images;
    // What is left of single files may come back under a deeper folder.
    const auto isOneFile = [&](std::size_t index) { return homeOf(list, index) == homeOf(otherList, index); };
    return std::ranges::equal(list.stamps, otherList.stamps, {}, &FileStamp::size, &FileStamp::size) &&
           (list.paths == otherList.paths ||
            std::ranges::all_of(std::views::iota(std::size_t{0}, list.size()), isOneFile));
}

} // namespace

bool hasSameScale(const Setup& stored, const Setup& now, const OutputLayout& layout) {
    const auto choicesOf = [](const Setup& setup) {
        const RunSetup& run = *setup.run;
        return std::tie(run.hash, run.preprocessing, run.precision.format, run.wantsHead, setup.score,
                        setup.settings);
    };
    return stored.run && now.run && choicesOf(stored) == choicesOf(now) &&
           std::ranges::is_permutation(referencesOf(stored, layout), referencesOf(now, layout),
                                       haveSameFiles);
}

bool lacksReference(const Setup& setup, const OutputLayout& layout) {
    const SetSetup* firstMissing = std::to_address(setup.sets.end()) - setup.missingSets;
    return setup.run && std::ranges::any_of(referencesOf(setup, layout),
                                            [&](const SetSetup* set) { return set >= firstMissing; });
}

} // namespace oodscope
