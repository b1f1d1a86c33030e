#pragma once

#include "core/class_list.h"
#include "core/role.h"

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

// Which class, if any, each label of a set stands for. Labels are its sub-folders, or come from a file.
namespace oodscope {

struct LabelNames {
    std::string set;
    Role role = Role::Audit;
    std::span<const std::string> names; ///< In byte order.
    bool areFromFile = false;
    std::set<std::size_t> unused; ///< Names that no image of the set has, as in a part of a folder.
};

struct LabelClasses {
    std::vector<std::int32_t> classOfName;
    std::vector<std::string> notes; ///< None when there is nothing to doubt.
};

struct Labelling {
    std::vector<std::string> classNames;
    std::vector<LabelClasses> sets;
    std::string note; ///< Says where the names come from, unless they are the model's.
};

/// The classes that the user has accepted for labels.
using LabelMapping = std::map<std::string, std::int32_t>;

/// Labels are matched by the mapping, by name, or else by number. Outliers get none.
Labelling matchLabels(ClassList classes, std::size_t classCount, std::span<const LabelNames> sets,
                      const LabelMapping& mapping = {});

} // namespace oodscope
