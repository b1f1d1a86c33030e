#include "pipeline/work/set_collection.h"

#include "core/error.h"
#include "images/scan.h"
#include "metrics/detection.h"
#include "pipeline/work/set_identity.h"

#include <random>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

SetId idOf(const SetResults& set) {
    return set.view().id;
}

} // namespace

SetId SetCollection::add(const fs::path& folder, Role role, const std::stop_token& stop) {
    if (holds(folder)) {
        throw InputError("The folder " + folder.string() +
                         " is a set already. A folder can have only one role.");
    }
    auto images = std::make_shared<const ImageList>(withHome(scanFolder(folder, stop)));
    if (images->size() == 0) {
        throw InputError("The folder " + folder.string() +
                         " holds no images. Choose one with JPEG, PNG, WebP, TIFF, BMP, GIF or AVIF files.");
    }
    // The trailing "" makes "photos" and "photos/" the same.
    const fs::path own = (fs::absolute(folder) / "").lexically_normal().parent_path();
    const std::string plain = own.filename().string();
    const std::string longer = (own.parent_path().filename() / plain).generic_string();
    const std::string name = isNameTaken(plain) && !isNameTaken(longer) ? longer : unusedName(plain);
    sets_.emplace_back(
        SetView{.id = SetId{nextId_++}, .name = name, .role = role, .images = std::move(images)});
    return idOf(sets_.back());
}

SetId SetCollection::addFiles(std::span<const fs::path> files, Role role, const std::stop_token& stop) {
    auto images = std::make_shared<const ImageList>(withHome(scanFiles(files, stop)));
    if (images->size() == 0) {
        const std::vector<Problem>& problems =
            images->unreadable.empty() ? images->skipped : images->unreadable;
        throw InputError(problems.empty() ? "There is no image among the files."
                                          : "Cannot use " + (images->root / problems.front().path).string() +
                                                ": " + problems.front().reason + ".");
    }
    for (const SetResults& set : sets_) {
        if (set.view().images->root == images->root && set.view().images->paths == images->paths) {
            throw InputError("Those images are the set " + set.view().name + " already.");
        }
    }
    const std::string name =
        unusedName(images->size() == 1 ? fs::path(images->paths.front()).filename().string()
                                       : std::to_string(images->size()) + " files");
    const SetId id{nextId_++};
    sets_.emplace_back(SetView{
        .id = id, .name = name, .role = role, .origin = SetOrigin::Part, .images = std::move(images)});
    loose_.insert(id);
    return id;
}

void SetCollection::removeWhere(const std::function<bool(const SetView&)>& unwanted) {
    std::erase_if(sets_, [&](const SetResults& set) { return unwanted(set.view()); });
}

SetResults* SetCollection::find(SetId id) {
    const auto found = std::ranges::find(sets_, id, idOf);
    return found == sets_.end() ? nullptr : &*found;
}

bool SetCollection::holds(const fs::path& folder) const {
    std::error_code missing;
    return std::ranges::any_of(sets_, [&](const SetResults& set) {
        return !loose_.contains(idOf(set)) && fs::equivalent(set.view().images->root, folder, missing);
    });
}

bool SetCollection::has(Role role) const {
    return std::ranges::any_of(sets_, [role](const SetResults& set) { return set.view().role == role; });
}

bool SetCollection::isNameTaken(const std::string& name) const {
    return std::ranges::any_of(sets_, [&](const SetResults& set) { return set.view().name == name; });
}

std::string SetCollection::unusedName(const std::string& wanted) const {
    std::string name = wanted;
    for (int number = 2; isNameTaken(name); ++number) {
        name = wanted + " (" + std::to_string(number) + ")";
    }
    return name;
}

std::vector<const SetView*> SetCollection::views() const {
    std::vector<const SetView*> views(sets_.size());
    std::ranges::transform(sets_, views.begin(), [](const SetResults& set) { return &set.view(); });
    return views;
}

std::string SetCollection::basis() const {
    std::string basis;
    for (const SetResults& set : sets_) {
        basis.append(identityOf(set.view())).append(nameOf(set.view().role)).append(" ");
    }
    return basis;
}

SetCounts SetCollection::totals() const {
    SetCounts totals;
    for (const SetResults& set : sets_) {
        totals += set.view().counts;
    }
    return totals;
}

std::vector<WorkItem> SetCollection::waitingImages() const {
    std::vector<WorkItem> reference;
    std::vector<WorkItem> others;
    for (const SetResults& set : sets_) {
        const SetView& view = set.view();
        std::vector<WorkItem>& group = view.role == referenceRole() ? reference : others;
        for (std::uint32_t index = 0; index < view.images->size(); ++index) {
            if (set.isWaiting(index)) {
                group.push_back({{view.id, index}, view.images.get()});
            }
        }
    }
    std::mt19937_64 random(others.size());
    std::ranges::shuffle(others, random);
    const auto later = others.begin() + std::min(std::ssize(others), std::ssize(reference));
    std::vector<WorkItem> items = std::move(reference);
    items.insert(items.end(), others.begin(), later);
    std::ranges::shuffle(items, random);
    items.insert(items.end(), later, others.end());
    return items;
}

void SetCollection::publish(Snapshot& snapshot) {
    snapshot.sets.clear();
    std::vector<double> idScores;
    for (SetResults& set : sets_) {
        const SetView& view = snapshot.sets.emplace_back(
            set.publish(snapshot.activeScore, snapshot.scores[snapshot.activeScore].scale));
        if (view.role == Role::Id) {
            const auto added =
                idScores.insert(idScores.end(), view.sortedScores->begin(), view.sortedScores->end());
            std::ranges::inplace_merge(idScores, added);
        }
    }
    for (SetView& view : snapshot.sets) {
        if (view.role == Role::Ood) {
            view.detection = measureDetection(idScores, *view.sortedScores);
        }
    }
    overlaps_.addNotes(snapshot.sets);
    snapshot.labelOffer = snapshot.model ? labelOffer(snapshot.model->layout.classes) : std::nullopt;
    snapshot.idScores = std::make_shared<const std::vector<double>>(std::move(idScores));
}

} // namespace oodscope
