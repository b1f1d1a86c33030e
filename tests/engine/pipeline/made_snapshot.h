#pragma once

#include "core/snapshot.h"

#include <random>

namespace oodscope::test {

struct MadeImage {
    double score = 0;
    ContentId content{};
    std::int32_t label = noLabel;
    std::int32_t predicted = 0;
};

/// Normal scores with a deviation of 1, and contents of their own.
inline std::vector<MadeImage> normalImages(std::size_t count, double mean, std::mt19937_64& random) {
    std::vector<MadeImage> images(count);
    std::normal_distribution<double> normal(mean);
    for (MadeImage& image : images) {
        image = {normal(random), ContentId{random()}};
    }
    return images;
}

/// A snapshot with chosen scores and no model. It has three classes, and two scores with the same values.
class MadeSnapshot : public Snapshot {
public:
    MadeSnapshot() {
        scores.resize(2);
        classNames =
            std::make_shared<std::vector<std::string>>(std::vector<std::string>{"ant", "bee", "cat"});
    }

    MadeSnapshot& with(Role role, const std::vector<MadeImage>& made, SetOrigin origin = SetOrigin::Folder) {
        ImageList list;
        SetColumns columns;
        std::vector<double> values;
        for (const MadeImage& image : made) {
            list.paths.emplace_back();
            list.folderOf.push_back(image.label == noLabel ? ImageList::noFolder : image.label);
            columns.state.push_back(ImageState::Scored);
            columns.predicted.push_back(image.predicted);
            columns.content.push_back(image.content);
            values.push_back(image.score);
        }
        columns.scores = {values, values};
        SetView set;
        set.id = SetId(sets.size());
        set.role = role;
        set.origin = origin;
        if (std::ranges::any_of(made, [](const MadeImage& image) { return image.label != noLabel; })) {
            set.classOfFolder = {0, 1, 2};
        }
        set.images = std::make_shared<ImageList>(std::move(list));
        set.columns = std::make_shared<SetColumns>(std::move(columns));
        set.sortedScores = sorted(values);
        set.counts = {.found = values.size(), .scored = values.size()};
        sets.push_back(std::move(set));
        if (role == Role::Id) {
            values.insert(values.end(), idScores->begin(), idScores->end());
            idScores = sorted(values);
        }
        return *this;
    }

private:
    static std::shared_ptr<const std::vector<double>> sorted(std::vector<double> values) {
        std::ranges::sort(values);
        return std::make_shared<std::vector<double>>(std::move(values));
    }
};

} // namespace oodscope::test
