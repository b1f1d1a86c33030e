#pragma once

#include <cstddef>
#include <string>

namespace oodscope {

/// The scored images under one of a set's own sub-folders, such as those of a day or a camera.
struct FolderGroup {
    std::string name;
    std::size_t scored = 0;
    std::size_t flagged = 0; ///< 0 with no threshold.
};

} // namespace oodscope
