#pragma once

#include "core/corruption.h"
#include "core/image_list.h"

namespace oodscope {

/// What corrupting a folder did. The paths are relative to the two folders.
struct CorruptedCopy {
    struct Image {
        std::string source;
        std::string path;
        Corruption corruption;
    };

    std::uint64_t seed = 0;
    std::vector<Image> images;
    std::vector<Problem> failed;
    std::vector<Problem> skipped;
};

} // namespace oodscope
