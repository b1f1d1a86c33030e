#pragma once

#include "core/coco.h"

#include <stop_token>

namespace oodscope {

/// Matching an image's boxes takes their number squared.
inline constexpr std::size_t mostBoxesInImage = 10'000;

enum class CocoKind : std::uint8_t { None, Annotations, Results };

/// From the start of the file, so it is quick. None when it cannot be read.
CocoKind cocoKindOf(const std::filesystem::path& file);

/// Both throw an InputError that names the file and the entry at fault, and Cancelled.
CocoAnnotations readCocoAnnotations(const std::filesystem::path& file, const std::stop_token& stop = {});
CocoResults readCocoResults(const std::filesystem::path& file, const std::stop_token& stop = {});

} // namespace oodscope
