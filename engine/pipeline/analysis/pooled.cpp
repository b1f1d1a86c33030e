#include "pipeline/analysis/analysis.h"
#include "pipeline/analysis/scored_rows.h"
#include "pipeline/pool_fit.h"
#include "score/pool.h"
#include "score/registry.h"

#include <format>

namespace oodscope {
namespace {

struct PoolResult {
    std::vector<PoolPoint> points;
    std::string note;
};

PoolResult fitPool(const Snapshot& snapshot, std::size_t score, const SetView& partner,
                   const std::stop_token& stop) {
    // In the order of their contents, which is shuffled and the same every time.
    std::vector<std::pair<ContentId, ImageRef>> members;
    for (const SetView& set : snapshot.sets) {
        if (set.role == Role::Id || set.id == partner.id) {
            for (const std::uint32_t index : scoredImagesOf(*set.columns)) {
                members.emplace_back(set.columns->content[index], ImageRef{set.id, index});
            }
        }
    }
    if (members.size() < Pool::leastImages) {
        return {};
    }
    std::ranges::sort(members);

    const std::size_t base = indexOfScore(snapshot.scoreSettings.rtlBase);
    Pool pool{.stop = stop};
    pool.images.layout = snapshot.model->layout;
    for (const auto& [content, image] : members) {
        const SetView& set = *snapshot.find(image.set);
        pool.images.rows.push_back(outputRowOf(snapshot, set, image.index));
        pool.base.push_back(set.columns->scores[base][image.index]);
    }
    PoolScores scores = scoreRegistry()[score]->pooled(pool);
    PoolResult result{.note = std::move(scores.note)};
    for (std::size_t place = 0; place < members.size(); ++place) {
        result.points.push_back({members[place].second, pool.base[place], scores.values[place]});
    }
    return result;
}

std::vector<double> sortedIdValues(const PoolResult& pool, SetId partner) {
    std::vector<double> values;
    for (const PoolPoint& point : pool.points) {
        if (point.image.set != partner) {
            values.push_back(point.fitted);
        }
    }
    std::ranges::sort(values);
    return values;
}

/// The value that stands among `to` as `value` does among `from`. Both are sorted, and of one length.
double matchQuantile(double value, const std::vector<double>& from, const std::vector<double>& to) {
    const auto above = static_cast<std::size_t>(std::ranges::upper_bound(from, value) - from.begin());
    if (above == 0) {
        return to.front() + (value - from.front());
    }
    if (above == from.size()) {
        return to.back() + (value - from.back());
    }
    return std::lerp(to[above - 1], to[above], (value - from[above - 1]) / (from[above] - from[above - 1]));
}

} // namespace

std::vector<PoolPoint> poolFit(const Snapshot& snapshot, std::size_t score, SetId partner,
                               const std::stop_token& stop) {
    const SetView* set = snapshot.find(partner);
    const ScoreInfo& info = snapshot.scores.at(score);
    if (!snapshot.model || set == nullptr || set->role == Role::Id || info.kind != ScoreKind::Pooled ||
        !info.unavailable.empty()) {
        return {};
    }
    return fitPool(snapshot, score, *set, stop).points;
}

// An ID image has a value in each pool but only one place in the column. It takes that of the first pool, and
// the other sets are moved to that scale, so that one threshold judges each as its own pool would.
Analysis analysePooled(const Snapshot& snapshot, std::size_t score, const JobControl& control) {
    Analysis analysis{.score = score};
    std::vector<const SetView*> partners;
    for (const Role role : {Role::Id, Role::Ood, Role::Audit, Role::Fit}) {
        for (const SetView& set : snapshot.sets) {
            if (set.role == role) {
                analysis.columns[set.id] = blankColumn(set);
            }
            if (set.role == role && role != Role::Id && set.counts.scored > 0) {
                partners.push_back(&set);
            }
        }
    }
    Analysis tooFew{.score = score,
                    .refusal = std::format("It needs ID images and others, at least {} in each pool.",
                                           Pool::leastImages)};
    if (partners.empty()) {
        return tooFew;
    }
    std::vector<double> commonScale;
    for (std::size_t done = 0; done < partners.size(); ++done) {
        const SetView& partner = *partners[done];
        const PoolResult pool = fitPool(snapshot, score, partner, control.stop);
        const std::vector<double> ownScale = sortedIdValues(pool, partner.id);
        if (ownScale.empty()) {
            return tooFew;
        }
        if (done == 0) {
            commonScale = ownScale;
            analysis.note =
                "Each set is pooled with the ID images alone, and shown on the scale of the pool with " +
                partner.name + ".";
        }
        if (!pool.note.empty() && analysis.note.find(pool.note) == std::string::npos &&
            partner.role != Role::Fit) {
            analysis.note += " " + pool.note;
        }
        for (const auto& [image, base, fitted] : pool.points) {
            if (done == 0 || image.set == partner.id) {
                analysis.columns[image.set][image.index] =
                    done == 0 ? fitted : matchQuantile(fitted, ownScale, commonScale);
            }
        }
        control.onProgress(static_cast<double>(done + 1) / static_cast<double>(partners.size()));
    }
    return analysis;
}

} // namespace oodscope
