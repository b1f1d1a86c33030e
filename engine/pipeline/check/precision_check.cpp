#include "pipeline/check/precision_check.h"

#include "core/marks.h"
#include "formats/hash.h"

#include <map>
#include <numeric>
#include <unordered_set>

namespace oodscope {
namespace {

/// A third of them calibrate int8, and the rest check it. Small images are cheap, and each tells less.
std::size_t imagesWanted(PixelSize input) {
    constexpr std::size_t at224 = 192;
    return std::clamp(at224 * 224 * 224 / input.area(), at224, 4 * at224);
}

bool holdsOutliers(const SetView& set) {
    return set.role == Role::Ood || set.origin == SetOrigin::StandIn;
}

void forEachKey(const SetView& set, const std::function<void(std::uint32_t, std::uint64_t)>& use) {
    const std::string folder = homeOf(*set.images).filename().string() + '/';
    std::string name;
    for (std::uint32_t index = 0; index < set.images->size(); ++index) {
        name.assign(folder).append(set.images->paths[index]);
        use(index, digestOf(std::as_bytes(std::span(name))).low);
    }
}

/// By content, so that copies count once and the order is not that of the threads.
using Rows = std::map<ContentId, std::vector<float>>;

Rows rowsOf(Executor& executor, const ModelInfo& model, std::vector<WorkItem> items,
            const JobControl& control) {
    Rows rows;
    scoreAll(executor, model.preprocessing, std::move(items), control.stop,
             [&](const FinishedItem& finished) {
                 if (!finished.row.empty()) {
                     rows.emplace(finished.content, finished.row);
                 }
             });
    control.reach(1, 1);
    return rows;
}

void requireEnough(const Rows& rows) {
    constexpr std::size_t least = leastImagesForPrecision / 6;
    if (rows.size() < least) {
        throw InputError("too few different images of its sample could be scored");
    }
}

struct RelativeError {
    double error = 0;
    double spread = 0;

    void add(std::span<const float> exact, std::span<const float> reduced, double centre) {
        for (std::size_t index = 0; index < exact.size(); ++index) {
            error += std::pow(double{reduced[index]} - exact[index], 2);
            spread += std::pow(exact[index] - centre, 2);
        }
    }
    double value() const { return error == 0 ? 0 : std::sqrt(error / std::max(spread, 1e-30)); }
};

Agreement agreementOf(const Rows& exact, const Rows& reduced, const OutputLayout& layout) {
    RelativeError logits;
    RelativeError features;
    std::size_t same = 0;
    const auto topOf = [](std::span<const float> row) { return std::ranges::max_element(row) - row.begin(); };
    for (const auto& [content, row] : exact) {
        const auto found = reduced.find(content);
        if (found == reduced.end()) {
            throw InputError("it fails on an image that fp32 scores");
        }
        const ImageOutputs one = layout.split(row);
        const ImageOutputs other = layout.split(found->second);
        features.add(one.features, other.features, 0);
        if (layout.classes > 0) {
            const double sum = std::accumulate(one.logits.begin(), one.logits.end(), 0.0);
            logits.add(one.logits, other.logits, sum / static_cast<double>(layout.classes));
            same += topOf(one.logits) == topOf(other.logits) ? 1 : 0;
        }
    }
    Agreement agreement{.images = exact.size(), .featureError = features.value()};
    if (layout.classes > 0) {
        agreement.sameTopClass = same;
        agreement.logitError = logits.value();
    }
    return agreement;
}

} // namespace

PrecisionSample::PrecisionSample(std::span<const SetView* const> sets, PixelSize input)
    : sets_(sets.begin(), sets.end()) {
    const std::size_t wanted = imagesWanted(input);
    const auto keepFirst = [&] {
        std::ranges::stable_sort(chosen_, {},
                                 [](const Candidate& one) { return std::pair(one.role, one.key); });
        chosen_.resize(std::min(chosen_.size(), wanted));
    };
    for (const SetView* set : sets_) {
        if (holdsOutliers(*set)) {
            continue;
        }
        std::uint64_t worst = UINT64_MAX;
        forEachKey(*set, [&](std::uint32_t index, std::uint64_t key) {
            if (key <= worst) {
                chosen_.push_back({set->role, key, {{set->id, index}, set->images.get()}});
            }
            if (chosen_.size() == 2 * wanted) {
                keepFirst();
                worst = chosen_.back().role == set->role ? chosen_.back().key : worst;
            }
        });
    }
    keepFirst();
    // Audited images may be foreign, and would move the threshold that judges them.
    constexpr std::ptrdiff_t enoughWithoutThem = 96;
    if (const auto audited = std::ranges::find(chosen_, Role::Audit, &Candidate::role);
        audited - chosen_.begin() >= enoughWithoutThem) {
        chosen_.erase(audited, chosen_.end());
    }
}

bool PrecisionSample::upholds(const PrecisionTrial& trial) const {
    const std::unordered_set<std::uint64_t> sample(trial.sample.begin(), trial.sample.end());
    std::unordered_set<std::uint64_t> unseen = sample;
    bool hasOutlier = false;
    for (const SetView* set : sets_) {
        const bool counts = !holdsOutliers(*set) && !chosen_.empty() && set->role <= chosen_.back().role;
        forEachKey(*set, [&](std::uint32_t, std::uint64_t key) {
            hasOutlier |= holdsOutliers(*set) && sample.contains(key);
            if (counts) {
                unseen.erase(key);
            }
        });
    }
    if (!isEnough()) {
        return !hasOutlier;
    }
    const auto isOverlooked = [&](const Candidate& one) {
        return one.role < chosen_.back().role && !sample.contains(one.key);
    };
    return unseen.empty() && trial.sample.size() >= chosen_.size() &&
           std::ranges::none_of(chosen_, isOverlooked);
}

Precision PrecisionSample::tryOut(NumberFormat format, const Precisions& precisions, const ModelInfo& model,
                                  const JobControl& control) const {
    PrecisionTrial trial{.subject = subjectOf(model)};
    std::vector<WorkItem> calibrating;
    std::vector<WorkItem> checking;
    for (const Candidate& candidate : chosen_) {
        const bool calibrates = format == NumberFormat::Int8 && trial.sample.size() % 3 == 0;
        (calibrates ? calibrating : checking).push_back(candidate.item);
        trial.sample.push_back(candidate.key);
    }

    std::vector<ContentId> seen;
    if (format == NumberFormat::Int8) {
        Rows rows = rowsOf(*precisions.observer(), model, std::move(calibrating), control.part(0, 0.4));
        requireEnough(rows);
        std::vector<std::vector<float>> observed;
        for (auto& [content, row] : rows) {
            seen.push_back(content);
            observed.push_back(std::move(row));
        }
        trial.calibrationImages = seen.size();
        trial.calibration = hexOf(digestOf(std::as_bytes(std::span(seen))));
        trial.ranges = precisions.rangesFrom(observed);
    }
    Rows exact =
        rowsOf(*precisions.executorIn(NumberFormat::Fp32, {}), model, checking, control.part(0.4, 0.8));
    for (const ContentId copy : seen) {
        exact.erase(copy);
    }
    requireEnough(exact);
    const Rows reduced = rowsOf(*precisions.executorIn(format, trial.ranges), model, std::move(checking),
                                control.part(0.8, 1));
    trial.agreement = agreementOf(exact, reduced, model.layout);
    return {format, std::make_shared<const PrecisionTrial>(std::move(trial))};
}

} // namespace oodscope
