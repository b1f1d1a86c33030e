#include "pipeline/labels/label_offer.h"

#include <array>
#include <map>

namespace oodscope {
namespace {

using Cell = std::pair<std::int32_t, std::int32_t>; ///< A label, and a predicted class.
using Counts = std::map<Cell, double>;
using Classes = std::vector<std::int32_t>;

/// The fullest cells choose first. A label left over keeps its present class if that is free, and takes the
/// last class if there is just one.
Classes assign(const Counts& counts, std::span<const std::int32_t> present, std::size_t classCount) {
    std::vector<std::pair<Cell, double>> cells(counts.begin(), counts.end());
    std::ranges::stable_sort(cells, std::greater(), [&](const auto& cell) {
        return std::pair(cell.second, present[cell.first.first] == cell.first.second);
    });
    Classes classes(present.size(), noLabel);
    std::vector<bool> isTaken(classCount);
    const auto give = [&](std::size_t label, std::int32_t chosen) {
        if (chosen != noLabel && classes[label] == noLabel && !isTaken[chosen]) {
            classes[label] = chosen;
            isTaken[chosen] = true;
        }
    };
    for (const auto& [cell, count] : cells) {
        give(cell.first, cell.second);
    }
    for (std::size_t label = 0; label < present.size(); ++label) {
        give(label, present[label]);
    }
    if (present.size() == classCount && std::ranges::count(classes, noLabel) == 1) {
        give(std::ranges::find(classes, noLabel) - classes.begin(),
             static_cast<std::int32_t>(std::find(isTaken.begin(), isTaken.end(), false) - isTaken.begin()));
    }
    return classes;
}

struct Agreement {
    double images = 0;
    double labelled = 0;
    double right = 0;
    double byChance = 0; ///< Were the predictions the same for every label.
};

Agreement agreementOf(const Counts& counts, std::span<const std::int32_t> classes) {
    Agreement agreement;
    std::map<std::int32_t, double> timesPredicted;
    for (const auto& [cell, count] : counts) {
        agreement.images += count;
        timesPredicted[cell.second] += count;
    }
    for (const auto& [cell, count] : counts) {
        const std::int32_t meant = classes[cell.first];
        agreement.labelled += meant == noLabel ? 0 : count;
        agreement.right += meant == cell.second ? count : 0;
        agreement.byChance += count * timesPredicted[meant] / agreement.images;
    }
    return agreement;
}

} // namespace

std::optional<LabelOffer> findOffer(SetId set, const GivenLabels& labels, const SetColumns& columns,
                                    std::size_t classCount) {
    Counts all;
    std::array<Counts, 2> halves;
    std::vector<std::size_t> seen(labels.names.size());
    for (std::size_t index = 0; index < columns.state.size(); ++index) {
        const Cell cell{labels.nameOfImage[index], columns.predicted[index]};
        if (columns.state[index] == ImageState::Scored && cell.first != noLabel && cell.second != noLabel) {
            ++all[cell];
            ++halves.at(seen[cell.first]++ % 2)[cell];
        }
    }
    const Agreement now = agreementOf(all, labels.classOfName);
    if (now.images < enoughToJudgeLabels) {
        return std::nullopt;
    }
    double right = 0;
    double byChance = 0;
    for (const std::size_t half : {0U, 1U}) {
        const Agreement unseen =
            agreementOf(halves.at(half), assign(halves.at(1 - half), labels.classOfName, classCount));
        right += unseen.right;
        byChance += unseen.byChance;
    }
    constexpr double leastKappa = 0.5;
    constexpr double leastGain = 0.1;
    if (right - byChance <= leastKappa * (now.images - byChance) ||
        right - now.right < leastGain * now.images) {
        return std::nullopt;
    }
    const Classes classes = assign(all, labels.classOfName, classCount);
    if (std::ranges::equal(classes, labels.classOfName)) {
        return std::nullopt;
    }
    const Agreement then = agreementOf(all, classes);
    LabelOffer offer{.set = set, .accuracy = then.right / then.labelled};
    for (std::size_t label = 0; label < classes.size(); ++label) {
        if (classes[label] != noLabel) {
            offer.classOfLabel.emplace_back(labels.names[label], classes[label]);
        }
    }
    return offer;
}

} // namespace oodscope
