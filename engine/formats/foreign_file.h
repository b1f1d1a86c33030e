#pragma once

#include "formats/file_fault.h"

#include <string_view>

namespace oodscope {

/// Says what a file that is none of our model formats is, judging by its first bytes, and what to do.
FileFault foreignFile(std::string_view head);

/// The same for a zip archive that PyTorch did not write.
FileFault foreignZip();

} // namespace oodscope
