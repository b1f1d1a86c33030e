#pragma once

#include <string>
#include <vector>

namespace oodscope {

struct ClassName {
    std::string shown;
    std::vector<std::string> aliases; ///< Other names that a folder may carry: a WordNet id, synonyms.

    bool operator==(const ClassName&) const = default;
};

/// In the order of the model's outputs.
using ClassList = std::vector<ClassName>;

} // namespace oodscope
