#include "pipeline/work/id_copies.h"

#include "pipeline/analysis/scored_rows.h"

#include <format>

namespace oodscope {
namespace {

std::vector<ImageRef> copiesIn(const Snapshot& snapshot) {
    std::vector<std::pair<ContentId, ImageRef>> images;
    for (const SetView& set : snapshot.sets) {
        if (set.role == Role::Id) {
            for (const std::uint32_t index : scoredImagesOf(*set.columns)) {
                images.emplace_back(set.columns->content[index], ImageRef{set.id, index});
            }
        }
    }
    std::ranges::sort(images);
    std::vector<ImageRef> copies;
    for (std::size_t place = 1; place < images.size(); ++place) {
        if (images[place].first == images[place - 1].first) {
            copies.push_back(images[place].second);
        }
    }
    return copies;
}

} // namespace

void IdCopies::leaveOut(Snapshot& snapshot) {
    Basis basis;
    for (const SetView& set : snapshot.sets) {
        if (set.role == Role::Id) {
            if (set.counts.waiting > 0) {
                basis_.clear();
                copies_.clear();
                return;
            }
            basis.emplace_back(set.id, set.counts.scored, set.columns->content.front());
        }
    }
    if (basis != basis_) {
        basis_ = std::move(basis);
        copies_ = copiesIn(snapshot);
    }
    if (copies_.empty()) {
        return;
    }
    std::vector<double> repeated;
    repeated.reserve(copies_.size());
    for (const auto& [set, index] : copies_) {
        repeated.push_back(snapshot.find(set)->columns->scores[snapshot.activeScore][index]);
    }
    std::ranges::sort(repeated);
    std::vector<double> distinct;
    std::ranges::set_difference(*snapshot.idScores, repeated, std::back_inserter(distinct));
    snapshot.idScores = std::make_shared<const std::vector<double>>(std::move(distinct));
    for (SetView& set : snapshot.sets) {
        if (const auto count = std::ranges::count(copies_, set.id, &ImageRef::set); count > 0) {
            set.notes.push_back(
                std::format("{} of its images {} another ID image. Each counts once towards a threshold.",
                            count, count == 1 ? "repeats" : "repeat"));
        }
    }
}

} // namespace oodscope
