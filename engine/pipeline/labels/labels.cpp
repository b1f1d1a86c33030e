#include "pipeline/labels/labels.h"

#include "core/number_text.h"
#include "pipeline/datasets.h"
#include "pipeline/labels/class_naming.h"
#include "pipeline/labels/name_index.h"

#include <format>
#include <set>

namespace oodscope {
namespace {

class Matcher {
public:
    Matcher(const ClassList& classes, std::size_t classCount, const LabelMapping& mapping)
        : names_(classes), classCount_(classCount), classesAreNamed_(!classes.empty()), mapping_(mapping) {
        for (const auto& [label, index] : mapping) {
            mappedClasses_.insert(index);
        }
    }

    LabelClasses match(const LabelNames& set) const {
        LabelClasses labels{.classOfName = std::vector(set.names.size(), noLabel)};
        if (set.role == Role::Ood || classCount_ == 0 || set.names.empty()) {
            return labels;
        }
        const bool isMapped =
            std::ranges::any_of(set.names, [&](const std::string& name) { return mapping_.contains(name); });
        if (isMapped) {
            labels.notes.emplace_back(
                "Its labels follow the accepted mapping, which was found from the model's own predictions.");
        }
        std::ranges::transform(set.names, labels.classOfName.begin(), [&](const std::string& name) {
            return isMapped ? mappedClassOf(name) : names_.find(name);
        });
        const auto unmatched = static_cast<std::size_t>(std::ranges::count(labels.classOfName, noLabel));
        if (unmatched == set.names.size() && areClassNumbers(set)) {
            std::ranges::transform(set.names, labels.classOfName.begin(),
                                   [this](const std::string& name) { return classNumbered(name); });
        } else if (unmatched == set.names.size()) {
            labels.notes.push_back(whyUnlabelled(set));
        } else {
            noteUnmatched(labels, set);
        }
        return labels;
    }

private:
    std::int32_t classNumbered(const std::string& name) const {
        const std::size_t number = parsed<std::size_t>(name).value_or(classCount_);
        return number < classCount_ ? static_cast<std::int32_t>(number) : noLabel;
    }

    /// One number past the last class may mean that they all count from 1, so then none is trusted. That
    /// doubt goes when it has been held out, and there is a 0.
    bool areClassNumbers(const LabelNames& set) const {
        const bool hasZero = std::ranges::any_of(
            set.names, [this](const std::string& name) { return classNumbered(name) == 0; });
        for (std::size_t name = 0; name < set.names.size(); ++name) {
            if (classNumbered(set.names[name]) == noLabel && !(hasZero && set.unused.contains(name))) {
                return false;
            }
        }
        return true;
    }

    static void noteUnmatched(LabelClasses& labels, const LabelNames& set) {
        std::vector<std::string> names;
        for (std::size_t name = 0; name < set.names.size(); ++name) {
            if (labels.classOfName[name] == noLabel && !set.unused.contains(name)) {
                names.push_back(set.names[name]);
            }
        }
        if (!names.empty()) {
            labels.notes.push_back(
                std::format("{} that match no class, or more than one, are left unlabelled: {}{}",
                            set.areFromFile ? "Images with labels" : "Sub-folders", names.front(),
                            names.size() > 1 ? std::format(" and {} more.", names.size() - 1) : "."));
        }
    }

    std::int32_t mappedClassOf(const std::string& name) const {
        if (const auto mapped = mapping_.find(name); mapped != mapping_.end()) {
            return mapped->second;
        }
        const std::int32_t named = names_.find(name);
        return mappedClasses_.contains(named) ? noLabel : named;
    }

    std::string whyUnlabelled(const LabelNames& set) const {
        if (!set.areFromFile && areDatasetParts(set.names)) {
            return "Its sub-folders look like the parts of a dataset, and here they are mixed. Give each its "
                   "own role.";
        }
        if (!set.areFromFile && areNoClasses(set.names)) {
            return "Its sub-folders look like dates or sources, so the images are unlabelled.";
        }
        if (classesAreNamed_) {
            return std::format("No {} has the name of a class, so the images are unlabelled.",
                               set.areFromFile ? "label" : "sub-folder");
        }
        return std::format("The model names none of its {} classes, so the images are unlabelled. Give a "
                           "class list to match the {}.",
                           classCount_, set.areFromFile ? "labels" : "sub-folders");
    }

    NameIndex names_;
    std::size_t classCount_;
    bool classesAreNamed_;
    const LabelMapping& mapping_;
    std::set<std::int32_t> mappedClasses_;
};

} // namespace

Labelling matchLabels(ClassList classes, std::size_t classCount, std::span<const LabelNames> sets,
                      const LabelMapping& mapping) {
    const ClassNaming naming = nameClasses(std::move(classes), classCount, sets, mapping);
    Labelling result{.note = naming.note};
    for (std::size_t index = 0; index < classCount; ++index) {
        result.classNames.push_back(naming.classes.empty() ? std::to_string(index)
                                                           : naming.classes[index].shown);
    }
    // ImageNet has two cranes, and a row of the CSV must say which.
    std::unordered_map<std::string, std::size_t> uses;
    for (const std::string& name : result.classNames) {
        ++uses[name];
    }
    for (std::size_t index = 0; std::string& name : result.classNames) {
        name += uses[name] > 1 ? " (" + std::to_string(index) + ")" : "";
        ++index;
    }
    const Matcher matcher(naming.classes, classCount, mapping);
    for (const LabelNames& set : sets) {
        result.sets.push_back(matcher.match(set));
    }
    return result;
}

} // namespace oodscope
