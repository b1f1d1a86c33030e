// How a SetCollection describes its sets to a workspace, and takes them back.
#include "core/error.h"
#include "core/marks.h"
#include "images/scan.h"
#include "pipeline/work/set_collection.h"
#include "pipeline/work/set_parts.h"

namespace oodscope {
namespace {

namespace fs = std::filesystem;
using Source = SetSetup::Source;

ImageList scanAgain(const SetSetup& set, const std::stop_token& stop) {
    const std::vector<std::string>& listed = set.images->paths;
    if (set.source == Source::Files) {
        std::vector<fs::path> files;
        for (const std::string& path : listed) {
            if (std::error_code gone; fs::exists(set.root / path, gone)) {
                files.push_back(set.root / path);
            }
        }
        return files.empty() ? ImageList() : scanFiles(files, stop);
    }
    ImageList whole = scanFolder(set.root, stop);
    if (set.source == Source::Folder) {
        return whole;
    }
    // The part on the unmasked side gets the folder's problems.
    ImageMask mask(whole.size());
    for (std::size_t index = 0; index < whole.size(); ++index) {
        mask[index] = std::ranges::binary_search(listed, whole.paths[index]) != set.ownsProblems;
    }
    return partOf(whole, mask, !set.ownsProblems);
}

void recallPast(ImageList& list, const SetSetup& set) {
    const ImageList& past = *set.images;
    // What is left of single files may share a deeper folder.
    const fs::path deeper =
        set.source == Source::Files ? list.root.lexically_relative(fs::canonical(set.root)) : ".";
    const fs::path& home = homeOf(past);
    list.formerRoot = deeper == "." ? home : home / deeper;
    if (list.paths == past.paths) {
        list.formerStamps = past.stamps;
        return;
    }
    list.formerStamps.resize(list.size());
    for (std::size_t index = 0; index < list.size(); ++index) {
        const auto same = std::ranges::lower_bound(past.paths, list.paths[index]);
        if (same != past.paths.end() && *same == list.paths[index]) {
            list.formerStamps[index] = past.stamps[same - past.paths.begin()];
        }
    }
}

} // namespace

SetSetup SetCollection::setupOf(const SetView& set) const {
    const Source source = set.origin == SetOrigin::StandIn  ? Source::StandIn
                          : set.origin == SetOrigin::Folder ? Source::Folder
                          : loose_.contains(set.id)         ? Source::Files
                                                            : Source::Part;
    return {.name = set.name,
            .role = set.role,
            .source = source,
            .ownsProblems = !set.images->skipped.empty() || !set.images->unreadable.empty(),
            .root = set.images->root,
            .images = set.images};
}

void SetCollection::restore(const SetSetup& set, const std::stop_token& stop) {
    ImageList list = scanAgain(set, stop);
    if (list.size() == 0) {
        throw InputError("None of its images are in " + set.root.string() + ".");
    }
    recallPast(list, set);
    homes_[list.root] = list.formerRoot;
    const SetId id{nextId_++};
    sets_.emplace_back(SetView{.id = id,
                               .name = unusedName(set.name),
                               .role = set.role,
                               .origin = set.source == Source::Folder ? SetOrigin::Folder : SetOrigin::Part,
                               .images = std::make_shared<const ImageList>(std::move(list))});
    if (set.source == Source::Files) {
        loose_.insert(id);
    }
}

ImageList SetCollection::withHome(ImageList list) const {
    if (const auto known = homes_.find(list.root); known != homes_.end()) {
        list.formerRoot = known->second;
        return list;
    }
    // Another folder in the place of one that has moved must not get its marks.
    for (fs::path home = list.root;
         std::ranges::any_of(homes_, [&](const auto& moved) { return moved.second == home; });) {
        list.formerRoot = home += "'";
    }
    return list;
}

} // namespace oodscope
