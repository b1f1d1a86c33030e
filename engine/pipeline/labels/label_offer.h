#pragma once

#include "core/snapshot.h"

#include <span>

namespace oodscope {

/// A set's labels as they were given, and the class that each stands for now.
struct GivenLabels {
    std::span<const std::string> names;
    std::span<const std::int32_t> nameOfImage; ///< Index into `names`, or noLabel.
    std::span<const std::int32_t> classOfName;
};

/// Fewer labelled images say too little about their labels.
inline constexpr std::size_t enoughToJudgeLabels = 30;

/// A class for each label, one to one, where the predictions bear that out far better than chance and clearly
/// better than the present classes. That is judged on images that the mapping was not made from.
std::optional<LabelOffer> findOffer(SetId set, const GivenLabels& labels, const SetColumns& columns,
                                    std::size_t classCount);

} // namespace oodscope
