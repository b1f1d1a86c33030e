#include "pipeline/selection.h"

#include "pipeline/labels/folded_text.h"
#include "pipeline/work/key_sort.h"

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
    std::uint64_t key = 0;
    ImageRef image;
};

/// What the keys of a sort are looked up in.
struct Ranks {
    std::vector<double> ofClasses;
    double ofSet = 0;
};

double numberOf(const Snapshot& snapshot, const SetView& set, std::uint32_t index, SortKey key,
                const Ranks& ranks) {
    const SetColumns& columns = *set.columns;
    const auto byNumber = [](double value) { return std::isnan(value) ? 0 : value; };
    const auto byClass = [&](std::int32_t label) {
        return label == noLabel ? HUGE_VAL : ranks.ofClasses[static_cast<std::size_t>(label)];
    };
    switch (key) {
    case SortKey::Path:
        return 0; // See mergeByPath().
    case SortKey::Set:
        return ranks.ofSet;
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

/// `ends` has the end of each set's rows, which are in the order of their paths.
void mergeByPath(std::vector<Row>& rows, std::span<const std::size_t> ends, const Snapshot& snapshot,
                 bool descending) {
    const auto pathOf = [&](const Row& row) -> const std::string& {
        return snapshot.find(row.image.set)->images->paths[row.image.index];
    };
    auto start = rows.begin();
    for (const std::size_t count : ends) {
        const auto end = rows.begin() + static_cast<std::ptrdiff_t>(count);
        if (descending) {
            std::reverse(start, end);
        }
        std::inplace_merge(rows.begin(), start, end, [&](const Row& a, const Row& b) {
            return descending ? pathOf(b) < pathOf(a) : pathOf(a) < pathOf(b);
        });
        start = end;
    }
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
    Ranks ranks{ranksOf(*snapshot.classNames)};
    const std::string name = foldedText(filter.name);
    std::vector<Row> rows;
    std::vector<std::size_t> ends;
    for (const SetView& set : snapshot.sets) {
        if (filter.set ? set.id != *filter.set : !filter.picked && !snapshot.showsByDefault(set)) {
            continue;
        }
        ranks.ofSet = static_cast<double>(std::ranges::count_if(
            snapshot.sets, [&](const SetView& other) { return other.name < set.name; }));
        for (std::uint32_t index = 0; index < set.images->size(); ++index) {
            if (!set.isScored(index) || !passes(snapshot, set, index, filter, threshold) ||
                (!name.empty() && !holdsFolded(set.images->paths[index], name))) {
                continue;
            }
            const ImageRef image{set.id, index};
            double number = numberOf(snapshot, set, index, order.key, ranks);
            if (order.key == SortKey::Score && filter.picked && !filter.picked->ranks.empty()) {
                const std::vector<ImageRef>& picked = filter.picked->images;
                number = filter.picked->ranks[std::ranges::lower_bound(picked, image) - picked.begin()];
            }
            rows.push_back({sortKeyOf(order.descending ? -number : number), image});
        }
        ends.push_back(rows.size());
    }
    if (order.key == SortKey::Path) {
        mergeByPath(rows, ends, snapshot, order.descending);
    } else {
        sortByKey(rows, [](const Row& row) { return row.key; });
    }
    std::vector<ImageRef> images(rows.size());
    std::ranges::transform(rows, images.begin(), &Row::image);
    return images;
}

} // namespace oodscope
