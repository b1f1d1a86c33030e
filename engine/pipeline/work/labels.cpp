#include "pipeline/work/labels.h"

#include "core/snapshot.h"
#include "core/text.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <unordered_map>

namespace oodscope {
namespace {

std::string comparable(const std::string& name) {
    std::string text = asciiLower(name);
    std::ranges::replace_if(text, [](char c) { return c == '_' || c == '-'; }, ' ');
    return text;
}

std::optional<std::size_t> numberIn(const std::string& name) {
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
    return error == std::errc() && end == name.data() + name.size() ? std::optional(number) : std::nullopt;
}

bool allNumbers(std::span<const std::string> folders) {
    return std::ranges::all_of(folders,
                               [](const std::string& folder) { return numberIn(folder).has_value(); });
}

/// Finds a class by the closest kind of name that any class has. A name that two classes share finds neither.
class NameIndex {
public:
    explicit NameIndex(const ClassList& classes) {
        for (std::size_t index = 0; index < classes.size(); ++index) {
            add(exact_, classes[index].shown, index);
            add(loose_, comparable(classes[index].shown), index);
            for (const std::string& alias : classes[index].aliases) {
                add(aliases_, comparable(alias), index);
            }
        }
    }

    std::int32_t find(const std::string& folder) const {
        if (const auto found = exact_.find(folder); found != exact_.end()) {
            return found->second;
        }
        for (const Names* names : {&loose_, &aliases_}) {
            if (const auto found = names->find(comparable(folder)); found != names->end()) {
                return found->second;
            }
        }
        return noLabel;
    }

private:
    using Names = std::unordered_map<std::string, std::int32_t>;

    static void add(Names& names, const std::string& name, std::size_t index) {
        const auto label = static_cast<std::int32_t>(index);
        if (const auto entry = names.emplace(name, label).first; entry->second != label) {
            entry->second = noLabel;
        }
    }

    Names exact_;
    Names loose_;
    Names aliases_;
};

FolderLabels match(const FolderNames& set, const NameIndex& names, std::size_t classCount,
                   bool classesAreNamed) {
    FolderLabels labels{.classOfFolder = std::vector(set.folders.size(), noLabel)};
    if (set.role == Role::Ood) {
        return labels;
    }
    std::ranges::transform(set.folders, labels.classOfFolder.begin(),
                           [&](const std::string& folder) { return names.find(folder); });
    const auto unmatched = static_cast<std::size_t>(std::ranges::count(labels.classOfFolder, noLabel));
    if (unmatched == 0) {
        return labels;
    }
    if (unmatched < set.folders.size()) {
        const auto first = static_cast<std::size_t>(std::ranges::find(labels.classOfFolder, noLabel) -
                                                    labels.classOfFolder.begin());
        labels.note =
            "Sub-folders that match no class, or more than one, are left unlabelled: " + set.folders[first] +
            (unmatched > 1 ? " and " + std::to_string(unmatched - 1) + " more." : ".");
        return labels;
    }
    // One number past the last class may mean that they all count from 1, so then none is trusted.
    const auto isClassNumber = [&](const std::string& folder) {
        return numberIn(folder).value_or(classCount) < classCount;
    };
    if (std::ranges::all_of(set.folders, isClassNumber)) {
        std::ranges::transform(set.folders, labels.classOfFolder.begin(), [](const std::string& folder) {
            return static_cast<std::int32_t>(*numberIn(folder));
        });
        return labels;
    }
    labels.note =
        classesAreNamed
            ? "No sub-folder has the name of a class, so the images are unlabelled."
            : "The model names none of its " + std::to_string(classCount) +
                  " classes, so the images are unlabelled. Give a class list to match the sub-folders.";
    return labels;
}

const FolderNames* setThatNamesClasses(std::span<const FolderNames> sets, std::size_t classCount) {
    for (const Role role : {Role::Fit, Role::Id, Role::Audit}) {
        for (const FolderNames& set : sets) {
            if (set.role == role && set.folders.size() == classCount && !allNumbers(set.folders)) {
                return &set;
            }
        }
    }
    return nullptr;
}

} // namespace

Labelling labelFolders(ClassList classes, std::size_t classCount, std::span<const FolderNames> sets) {
    Labelling result;
    if (const FolderNames* source = classes.empty() ? setThatNamesClasses(sets, classCount) : nullptr) {
        for (const std::string& folder : source->folders) {
            classes.push_back({.shown = folder});
        }
        result.note = "The model names no classes, so they are taken from the sub-folders of " + source->set +
                      ", in alphabetical order.";
    }
    for (std::size_t index = 0; index < classCount; ++index) {
        result.classNames.push_back(classes.empty() ? std::to_string(index) : classes[index].shown);
    }
    const NameIndex names(classes);
    for (const FolderNames& set : sets) {
        result.sets.push_back(match(set, names, classCount, !classes.empty()));
    }
    return result;
}

} // namespace oodscope
