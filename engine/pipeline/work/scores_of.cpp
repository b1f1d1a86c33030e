#include "pipeline/work/scores_of.h"

namespace oodscope {
namespace {

void appendScores(const SetView& set, std::size_t score, ImagePart part, std::vector<double>& values) {
    const std::vector<double>& column = set.columns->scores[score];
    for (std::size_t index = 0; index < column.size(); ++index) {
        if (set.isScored(index) &&
            (part == ImagePart::Whole ||
             isInChoosingHalf(set.columns->content[index]) == (part == ImagePart::Choosing))) {
            values.push_back(column[index]);
        }
    }
}

} // namespace

std::vector<double> idScoresOf(const Snapshot& snapshot, std::size_t score, ImagePart part) {
    std::vector<double> values;
    for (const SetView& set : snapshot.sets) {
        if (set.role == Role::Id) {
            appendScores(set, score, part, values);
        }
    }
    return values;
}

std::vector<double> sortedScoresOf(const SetView& set, std::size_t score, ImagePart part) {
    std::vector<double> values;
    appendScores(set, score, part, values);
    std::ranges::sort(values);
    return values;
}

} // namespace oodscope
