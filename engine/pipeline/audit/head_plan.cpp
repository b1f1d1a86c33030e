#include "pipeline/audit/head_plan.h"

#include "core/error.h"
#include "pipeline/labels/folded_text.h"

#include <format>

namespace oodscope {

HeadPlan planHead(std::span<const LabelNames> sets) {
    const bool hasReference = std::ranges::any_of(
        sets, [](const LabelNames& set) { return isReferenceRole(set.role) && !set.names.empty(); });
    HeadPlan plan;
    std::map<std::string, std::int32_t> classOfName;
    for (const LabelNames& set : sets) {
        plan.teaches.push_back(teachesHead(set.role, hasReference) && !set.names.empty());
        for (std::size_t name = 0; plan.teaches.back() && name < set.names.size(); ++name) {
            if (!set.unused.contains(name) &&
                classOfName.emplace(foldedText(set.names[name]), plan.classes.size()).second) {
                plan.classes.push_back(set.names[name]);
            }
        }
    }
    if (plan.classes.size() < 2) {
        throw InputError("A head needs two classes or more. Add a folder with a sub-folder for each class, "
                         "or open a label file.");
    }
    for (const LabelNames& set : sets) {
        LabelClasses& labels = plan.labels.emplace_back();
        std::size_t unknown = 0;
        for (const std::string& name : set.names) {
            const auto found = set.role == Role::Ood ? classOfName.end() : classOfName.find(foldedText(name));
            unknown += found == classOfName.end() && !set.unused.contains(labels.classOfName.size()) ? 1 : 0;
            labels.classOfName.push_back(found == classOfName.end() ? noLabel : found->second);
        }
        if (unknown > 0 && set.role != Role::Ood) {
            labels.notes.push_back(std::format(
                "{} of its labels are not classes of the head, so those images are unlabelled.", unknown));
        }
    }
    return plan;
}

} // namespace oodscope
