#pragma once

#include "core/review.h"

// What the window, the summary and the report say of a review that has its audit. With no scope they speak of
// all sets.
namespace oodscope {

/// False where a count of 0 would only mean that nothing was looked at.
bool wasChecked(const Review& review, Finding finding, std::optional<SetId> scope);

/// A few words to stand beside the count, such as "250 by chance". May be empty.
std::string asideOn(const Review& review, Finding finding, std::optional<SetId> scope);

/// Sentences on what the count means, or on why there is none. May be empty.
std::vector<std::string> remarksOn(const Review& review, Finding finding, std::optional<SetId> scope);

/// Empty when there are none. It needs no audit.
std::string remarkOnStrayMarks(const Review& review);

/// What is held against one image, such as "likely dog".
std::string reasonFor(const Review& review, Finding finding, const SetView& set, std::size_t index);

/// "12,345"
std::string groupedText(std::size_t count);

} // namespace oodscope
