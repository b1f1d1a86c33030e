#include "pipeline/selection.h"

#include "pipeline/work/folded_text.h"

#include <cmath>
#include <numeric>

namespace oodscope {
namespace {

bool passes(const Snapshot& snapshot, const SetView& set, std::size_t index, const ImageFilter& filter,
            std::optional<double> threshold) {
    const SetColumns& columns = *set.columns;
    const double score = columns.scores[snapshot.activeScore][index];
    const auto within = [](const std::optional<Interval>& interval, double value) {
        return !interval || interval->contains(value);
    };
    const bool hasVerdict = !filter.accepted || !threshold || (score >= *threshold) == *filter.accepted;
    const bool isPicked =
        !filter.picked || std::ranges::binary_search(filter.picked->images,
                                                     ImageRef{set.id, static_cast<std::uint32_t>(index)});
    const std::int32_t label = set.labelOf(index);
    const bool isOfClass =
        !filter.classIndex || *filter.classIndex == (label == noLabel ? columns.predicted[index] : label);
    return isPicked && isOfClass && hasVerdict && within(filter.score, score) &&
           within(filter.h, columns.h[index]) && within(filter.g, columns.g[index]);
}

/// Each name's place in alphabetical order, so that text sorts as a number.
std::vector<double> ranksOf(const std::vector<std::string>& names) {
    std::vector<std::size_t> order(names.size());
    std::iota(order.begin(), order.end(), 0);
    // Classes with no names are called by their numbers, and 10 comes after 9.
    if (names.empty() || names.back() != std::to_string(names.size() - 1)) {
        std::ranges::stable_sort(order, {},
                                 [&](std::size_t index) -> const std::string& { return names[index]; });
    }
    std::vector<double> ranks(names.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        ranks[order[rank]] = static_cast<double>(rank);
    }
    return ranks;
}

struct Row {
    double key = 0;
    const std::string* text = nullptr; ///< Compared in place of the key, where there is one.
    ImageRef image;
};

Row rowOf(const Snapshot& snapshot, const SetView& set, std::uint32_t index, SortKey key,
          const std::vector<double>& classRanks) {
    const SetColumns& columns = *set.columns;
    const auto byNumber = [&](double value) {
        return Row{.key = std::isnan(value) ? 0 : value, .image = {set.id, index}};
    };
    const auto byClass = [&](std::int32_t label) {
        return byNumber(label == noLabel ? HUGE_VAL : classRanks[static_cast<std::size_t>(label)]);
    };
    switch (key) {
    case SortKey::Path:
        return {.text = &set.images->paths[index], .image = {set.id, index}};
    case SortKey::Set:
        return {.text = &set.name, .image = {set.id, index}};
    case SortKey::Label:
        return byClass(set.labelOf(index));
    case SortKey::Predicted:
        return byClass(columns.predicted[index]);
    case SortKey::Confidence:
        return byNumber(columns.confidence[index]);
    case SortKey::Entropy:
        return byNumber(columns.entropy[index]);
    case SortKey::H:
        return byNumber(columns.h[index]);
    case SortKey::G:
        return byNumber(columns.g[index]);
    case SortKey::Score:
        break;
    }
    return byNumber(columns.scores[snapshot.activeScore][index]);
}

} // namespace

PickedImages PickedImages::inOrder(std::string title, const std::vector<ImageRef>& images) {
    PickedImages picked{std::move(title), images, std::vector<std::uint32_t>(images.size())};
    std::iota(picked.ranks.begin(), picked.ranks.end(), 0);
    std::ranges::sort(picked.ranks, {}, [&](std::uint32_t rank) { return images[rank]; });
    std::ranges::sort(picked.images);
    return picked;
}

std::vector<ImageRef> selectImages(const Snapshot& snapshot, const ImageFilter& filter, ImageOrder order,
                                   std::optional<double> threshold) {
    if (!snapshot.model) {
        return {};
    }
    const std::vector<double> classRanks = ranksOf(*snapshot.classNames);
    const std::string name = foldedText(filter.name);
    std::vector<Row> rows;
    for (const SetView& set : snapshot.sets) {
        if (filter.set ? set.id != *filter.set : !filter.picked && !snapshot.showsByDefault(set)) {
            continue;
        }
        for (std::uint32_t index = 0; index < set.images->size(); ++index) {
            if (!set.isScored(index) || !passes(snapshot, set, index, filter, threshold) ||
                (!name.empty() && foldedText(set.images->paths[index]).find(name) == std::string::npos)) {
                continue;
            }
            Row& row = rows.emplace_back(rowOf(snapshot, set, index, order.key, classRanks));
            if (order.key == SortKey::Score && filter.picked && !filter.picked->ranks.empty()) {
                const std::vector<ImageRef>& picked = filter.picked->images;
                row.key = filter.picked->ranks[std::ranges::lower_bound(picked, row.image) - picked.begin()];
            }
        }
    }
    const auto before = [](const Row& a, const Row& b) {
        return a.text != nullptr ? *a.text < *b.text : a.key < b.key;
    };
    std::ranges::stable_sort(
        rows, [&](const Row& a, const Row& b) { return order.descending ? before(b, a) : before(a, b); });
    std::vector<ImageRef> images(rows.size());
    std::ranges::transform(rows, images.begin(), &Row::image);
    return images;
}

} // namespace oodscope
