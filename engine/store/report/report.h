#pragma once

#include "core/findings.h"

#include <functional>
#include <ostream>

namespace oodscope {

/// A small JPEG of an image; empty when it can no longer be read.
using ThumbnailMaker = std::function<std::string(const SetView&, std::size_t)>;

/// One HTML page that needs no other file, script or network. The findings must have a review with its audit.
void writeReport(std::ostream& stream, const Findings& findings, const ThumbnailMaker& thumbnailOf);

} // namespace oodscope
