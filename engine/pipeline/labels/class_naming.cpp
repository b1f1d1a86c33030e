#include "pipeline/labels/class_naming.h"

#include "core/text.h"
#include "formats/class_imagenet.h"
#include "formats/user_text.h"
#include "pipeline/datasets.h"
#include "pipeline/labels/name_index.h"

#include <regex>

namespace oodscope {
namespace {

const LabelNames* setThatNamesClasses(std::span<const LabelNames> sets, std::size_t classCount) {
    for (const Role role : {Role::Fit, Role::Id, Role::Audit}) {
        for (const LabelNames& set : sets) {
            if (set.role == role && set.names.size() == classCount &&
                !std::ranges::all_of(set.names, isDigits) && (set.areFromFile || !areNoClasses(set.names))) {
                return &set;
            }
        }
    }
    return nullptr;
}

const NameIndex& imageNetIndex() {
    static const NameIndex index(imageNetClasses());
    return index;
}

bool areImageNets(std::span<const std::string> names) {
    const auto isKnown = [](const std::string& name) { return imageNetIndex().find(name) != noLabel; };
    return 2 * std::ranges::count_if(names, isKnown) > std::ssize(names);
}

/// Most lists of ImageNet's names leave out the ids that its folders carry.
void addWordNetIds(ClassList& classes) {
    std::size_t inPlace = 0;
    for (std::int32_t index = 0; index < std::ssize(classes); ++index) {
        const std::string& name = classes[index].shown;
        inPlace += imageNetIndex().find(name.substr(0, name.find(','))) == index ? 1 : 0;
    }
    for (std::size_t index = 0; 2 * inPlace > classes.size() && index < classes.size(); ++index) {
        classes[index].aliases.push_back(imageNetClasses()[index].aliases.front());
    }
}

} // namespace

ClassNaming nameClasses(ClassList own, std::size_t classCount, std::span<const LabelNames> sets,
                        const LabelMapping& mapping) {
    if (own.size() == imageNetClassCount) {
        addWordNetIds(own);
    }
    if (!own.empty() || classCount == 0) {
        return {std::move(own)};
    }
    const LabelNames* source = setThatNamesClasses(sets, classCount);
    if (classCount == imageNetClassCount && (source == nullptr || areImageNets(source->names))) {
        return {imageNetClasses(), "The model names none of its 1,000 classes, so they are taken to be "
                                   "ImageNet's. Give a class list if they are not."};
    }
    ClassNaming naming;
    if (!mapping.empty()) {
        for (std::size_t index = 0; index < classCount; ++index) {
            naming.classes.push_back({.shown = "class " + std::to_string(index)});
        }
        for (const auto& [label, index] : mapping) {
            naming.classes[index].shown = label;
        }
        naming.note = "The model names no classes, so they are taken from the accepted mapping.";
    } else if (source != nullptr) {
        for (const std::string& name : source->names) {
            naming.classes.push_back({.shown = name});
        }
        naming.note = std::string("The model names no classes, so they are taken from the ") +
                      (source->areFromFile ? "labels" : "sub-folders") + " of " + source->set +
                      ", in alphabetical order.";
    }
    return naming;
}

bool areNoClasses(std::span<const std::string> folders) {
    static const std::regex dateOrSource(R"((19|20)\d\d[-_. ]?[01]\d.*|\d\d?[-_.]\d\d?[-_.](19|20)\d\d.*|)"
                                         R"((cam|camera|site|station|day|week|batch|run|session))"
                                         R"(([-_ ]?\d.*|[-_ ][a-z])|cam[-_ ].*)");
    const auto isDateOrSource = [](const std::string& folder) {
        return std::regex_match(asciiLower(folder), dateOrSource);
    };
    return !folders.empty() && (std::ranges::all_of(folders, isDateOrSource) || areDatasetParts(folders));
}

} // namespace oodscope
