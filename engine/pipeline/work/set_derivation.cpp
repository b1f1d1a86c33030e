// The ways in which a SetCollection makes sets from sets.
#include "core/error.h"
#include "pipeline/work/set_collection.h"
#include "pipeline/work/stand_in_folder.h"

namespace oodscope {

SetResults& SetCollection::require(SetId id) {
    SetResults* set = find(id);
    if (set == nullptr) {
        throw InputError("That set is no longer there.");
    }
    return *set;
}

SetResults SetCollection::partFrom(const SetResults& whole, const ImageMask& mask, bool side,
                                   std::string name, Role role) {
    const SetView& source = whole.view();
    SetResults part({.id = SetId{nextId_++},
                     .name = std::move(name),
                     .role = role,
                     .origin = source.origin == SetOrigin::StandIn ? source.origin : SetOrigin::Part,
                     // The whole list may own the folder.
                     .images = {new ImageList(partOf(*source.images, mask, side)),
                                [owner = source.images](const ImageList* list) { delete list; }}});
    if (loose_.contains(source.id)) {
        loose_.insert(part.view().id);
    }
    part.inherit(whole);
    return part;
}

void SetCollection::split(const FitSplit& split) {
    SetResults& whole = require(split.set);
    const ImageMask mask = fitPartOf(*whole.view().images, whole.givenLabels().nameOfImage, split);
    const std::string name = whole.view().name;
    SetResults fit = partFrom(whole, mask, true, unusedName(name + " (fit)"), Role::Fit);
    whole = partFrom(whole, mask, false, unusedName(name + " (id)"), Role::Id);
    sets_.insert(sets_.begin() + (&whole - sets_.data()), std::move(fit));
}

void SetCollection::holdOut(const HoldOut& choice) {
    SetResults& source = require(choice.set);
    const SetView view = source.view();
    for (const std::string& folder : choice.folders) {
        if (std::ranges::none_of(inFolders(*view.images, {folder}), std::identity{})) {
            throw InputError("The set " + view.name + " has no images in a sub-folder called " + folder +
                             ".");
        }
    }
    ImageMask mask = inFolders(*view.images, choice.folders);
    for (const std::uint32_t index : choice.images) {
        mask.at(index) = true;
    }
    if (std::ranges::none_of(mask, std::identity{}) || std::ranges::all_of(mask, std::identity{})) {
        throw InputError("Hold out some of the images of " + view.name + ", but not all.");
    }
    SetResults outliers = partFrom(source, mask, true, unusedName("held out of " + view.name), Role::Ood);
    for (SetResults& set : sets_) {
        const SetView& other = set.view();
        const ImageMask leaving = &set == &source ? mask : inFolders(*other.images, choice.folders);
        const bool isFamiliar = other.role == Role::Fit || other.role == Role::Id;
        if ((&set == &source || isFamiliar) && std::ranges::any_of(leaving, std::identity{})) {
            set = partFrom(set, leaving, false, other.name, other.role);
        }
    }
    removeWhere([](const SetView& set) { return set.images->size() == 0; });
    sets_.push_back(std::move(outliers));
}

void SetCollection::addStandIn(StandIn kind, const Preprocessing& preprocessing,
                               const std::stop_token& stop) {
    const std::string name = "stand-in: " + std::string(standInNames.at(static_cast<std::size_t>(kind)));
    if (isNameTaken(name)) {
        throw InputError("The set " + name + " is there already.");
    }
    std::vector<const ImageList*> idLists;
    for (const SetResults& set : sets_) {
        if (set.view().role == Role::Id) {
            idLists.push_back(set.view().images.get());
        }
    }
    auto images = generateStandIn(kind, preprocessing, idLists, stop);
    sets_.emplace_back(SetView{.id = SetId{nextId_++},
                               .name = name,
                               .role = Role::Ood,
                               .origin = SetOrigin::StandIn,
                               .images = std::move(images)});
}

void SetCollection::mirror(const std::vector<SetView>& source) {
    std::vector<SetResults> mirrored;
    for (const SetView& view : source) {
        SetResults* own = find(view.id);
        const bool isShared = own != nullptr && own->view().images == view.images;
        mirrored.push_back(isShared ? std::move(*own) : SetResults(view));
        mirrored.back().setRole(view.role);
        nextId_ = std::max(nextId_, static_cast<std::uint32_t>(view.id) + 1);
    }
    sets_ = std::move(mirrored);
}

} // namespace oodscope
