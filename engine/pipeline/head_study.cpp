#include "pipeline/head_study.h"

#include "core/dirichlet.h"
#include "metrics/open_set.h"
#include "pipeline/work/scores_of.h"

#include <map>
#include <set>

namespace oodscope {
namespace {

/// Between the two nearest values, as NumPy's is.
double quantile(std::span<const double> sorted, double share) {
    const double place = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                     place - static_cast<double>(below));
}

Spread spreadOf(std::vector<double> values) {
    std::ranges::sort(values);
    return {quantile(values, 0.05), quantile(values, 0.5), quantile(values, 0.95)};
}

std::vector<ClassBelief> largestOf(const std::vector<double>& sums, std::size_t images) {
    std::vector<ClassBelief> beliefs(sums.size());
    for (std::size_t index = 0; index < sums.size(); ++index) {
        beliefs[index] = {static_cast<std::int32_t>(index), sums[index] / static_cast<double>(images)};
    }
    std::ranges::stable_sort(beliefs, std::greater{}, &ClassBelief::belief);
    return {beliefs.begin(), beliefs.begin() + std::min<std::ptrdiff_t>(3, std::ssize(beliefs))};
}

HeadGroup studyGroup(const Snapshot& snapshot, const SetView& set, HeadReading reading, HeadGroup group) {
    const std::size_t count = group.images.size();
    std::vector<double> first(count);
    std::vector<double> second(count);
    std::vector<double> beliefSums(reading == HeadReading::Evidence ? snapshot.model->layout.classes : 0);
    for (std::size_t row = 0; row < count; ++row) {
        const std::uint32_t index = group.images[row];
        if (reading == HeadReading::Quotient) {
            first[row] = set.columns->h[index];
            second[row] = set.columns->g[index];
            continue;
        }
        const ImageOutputs outputs = snapshot.outputsOf(set, index);
        const double top = outputs.logits[set.columns->predicted[index]];
        if (reading == HeadReading::Placeholder) {
            first[row] = top;
            second[row] = outputs.unknown.front();
            group.calledUnknown += isCalledUnknown(outputs) ? 1 : 0;
        } else {
            const Dirichlet dirichlet(outputs.logits);
            first[row] = dirichlet.belief(top);
            second[row] = dirichlet.uncertainty();
            std::ranges::transform(beliefSums, outputs.logits, beliefSums.begin(),
                                   [&](double sum, double logit) { return sum + dirichlet.belief(logit); });
        }
    }
    group.numbers = {spreadOf(std::move(first)), spreadOf(std::move(second))};
    group.beliefs = largestOf(beliefSums, count);
    return group;
}

SetHeadStudy studySet(const Snapshot& snapshot, const SetView& set, HeadReading reading) {
    SetHeadStudy study{.set = set.id,
                       .grouping = set.calibration               ? Grouping::Label
                                   : set.images->folders.empty() ? Grouping::Prediction
                                                                 : Grouping::Folder};
    std::map<std::int32_t, std::vector<std::uint32_t>> members;
    for (std::uint32_t index = 0; index < set.images->size(); ++index) {
        if (set.isScored(index)) {
            study.whole.images.push_back(index);
            members[study.grouping == Grouping::Label    ? set.labelOf(index)
                    : study.grouping == Grouping::Folder ? set.images->folderOf[index]
                                                         : set.columns->predicted[index]]
                .push_back(index);
        }
    }
    study.whole = studyGroup(snapshot, set, reading, std::move(study.whole));
    const std::vector<std::string>& names =
        study.grouping == Grouping::Folder ? set.images->folders : *snapshot.classNames;
    study.classes.reserve(members.size());
    for (auto& [key, images] : members) {
        study.classes.push_back(studyGroup(
            snapshot, set, reading,
            {key < 0 ? "no " + std::string(nameOf(study.grouping)) : names[key], std::move(images)}));
    }
    return study;
}

/// Calls `visit` with each labelled, scored id image.
void forEachLabelledId(const Snapshot& snapshot, const auto& visit) {
    for (const SetView& set : snapshot.sets) {
        for (std::size_t index = 0; set.role == Role::Id && index < set.images->size(); ++index) {
            if (set.isScored(index) && set.labelOf(index) != noLabel) {
                visit(set, index);
            }
        }
    }
}

double macroF1OfAnswers(const Snapshot& snapshot, const SetView& outliers) {
    const auto unknown = static_cast<std::int32_t>(snapshot.model->layout.classes);
    const auto answerTo = [&](const SetView& set, std::size_t index) {
        return isCalledUnknown(snapshot.outputsOf(set, index)) ? unknown : set.columns->predicted[index];
    };
    std::vector<ClassPair> pairs;
    forEachLabelledId(snapshot, [&](const SetView& set, std::size_t index) {
        pairs.push_back({set.labelOf(index), answerTo(set, index)});
    });
    for (std::size_t index = 0; index < outliers.images->size(); ++index) {
        if (outliers.isScored(index)) {
            pairs.push_back({unknown, answerTo(outliers, index)});
        }
    }
    return macroF1(pairs, unknown + 1);
}

std::size_t foldersInUse(const SetView& set) {
    std::set<std::int32_t> folders(set.images->folderOf.begin(), set.images->folderOf.end());
    folders.erase(ImageList::noFolder);
    return folders.size();
}

} // namespace

std::optional<HeadStudy> studyHead(const Snapshot& snapshot) {
    const std::optional<HeadReading> reading = headReadingOf(snapshot);
    if (!reading) {
        return std::nullopt;
    }
    HeadStudy study{*reading};
    for (const SetView& set : snapshot.sets) {
        if (set.counts.scored > 0) {
            study.sets.push_back(studySet(snapshot, set, *reading));
        }
    }
    return study;
}

std::vector<OpenSetFigures> openSetFigures(const Snapshot& snapshot, std::vector<std::size_t> scores) {
    const auto proser = static_cast<std::size_t>(
        std::ranges::find(snapshot.scores, "proser", &ScoreInfo::id) - snapshot.scores.begin());
    scores.insert(scores.begin(), proser);
    std::set<std::size_t> done;
    std::vector<OpenSetFigures> rows;
    for (const std::size_t score : scores) {
        if (score >= snapshot.scores.size() || !snapshot.scores[score].isReady ||
            !done.insert(score).second) {
            continue;
        }
        std::vector<double> right;
        std::size_t idImages = 0;
        forEachLabelledId(snapshot, [&](const SetView& set, std::size_t index) {
            ++idImages;
            if (set.labelOf(index) == set.columns->predicted[index]) {
                right.push_back(set.columns->scores[score][index]);
            }
        });
        std::ranges::sort(right);
        // A pooled score gives the ID images other values beside each set, and only one of them is kept.
        for (const SetView& set : snapshot.sets) {
            if (set.role != Role::Ood || set.counts.scored == 0 || idImages == 0 ||
                snapshot.scores[score].kind == ScoreKind::Pooled) {
                continue;
            }
            Oscr oscr = measureOscr(right, idImages, sortedScoresOf(set, score));
            const std::size_t classes = foldersInUse(set);
            rows.push_back({set.id, score, classes,
                            classes > 0 ? std::optional(opennessOf(snapshot.model->layout.classes, classes))
                                        : std::nullopt,
                            oscr.area, std::move(oscr.curve),
                            score == proser ? std::optional(macroF1OfAnswers(snapshot, set)) : std::nullopt});
        }
    }
    return rows;
}

} // namespace oodscope
