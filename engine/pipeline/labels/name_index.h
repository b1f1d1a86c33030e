#pragma once

#include "core/class_list.h"
#include "core/snapshot.h"

#include <unordered_map>

namespace oodscope {

/// Finds a class by the closest kind of name that any class has. A name that two classes share finds neither.
class NameIndex {
public:
    explicit NameIndex(const ClassList& classes);

    /// A class, or noLabel.
    std::int32_t find(const std::string& label) const;

private:
    using Names = std::unordered_map<std::string, std::int32_t>;

    Names exact_;
    Names loose_;
    Names aliases_;
};

} // namespace oodscope
