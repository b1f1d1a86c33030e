#pragma once

#include "pipeline/labels/labels.h"

#include "core/snapshot.h"

namespace oodscope {

/// Which sets a head is fitted on, and what its classes are.
struct HeadPlan {
    std::vector<std::string> classes;
    std::vector<bool> teaches;        ///< For each set.
    std::vector<LabelClasses> labels; ///< For each set.
};

constexpr bool isReferenceRole(Role role) {
    return role == Role::Fit || role == Role::Id;
}

/// The labelled fit and id sets teach; with none of those, the audit sets. Outliers never do.
constexpr bool teachesHead(Role role, bool hasLabelledReference) {
    return hasLabelledReference ? isReferenceRole(role) : role == Role::Audit;
}

/// Labels that differ only in letter case are one class. Throws InputError when there are not two classes.
HeadPlan planHead(std::span<const LabelNames> sets);

} // namespace oodscope
