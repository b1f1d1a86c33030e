#include "pipeline/labels/label_rows.h"

#include "pipeline/labels/row_finder.h"

#include <format>
#include <map>

namespace oodscope {
namespace {

/// The image that a row fits best so far.
struct Claim {
    const ImageList* list = nullptr;
    std::uint32_t index = 0;
    RowFit fit;
    bool isContested = false;
    bool fitsOutlier = false;

    /// Sets may lie inside each other, so two entries may be one file.
    bool isFor(const ImageList& images, std::uint32_t image) const {
        return (list == &images && index == image) ||
               list->root / list->paths[index] == images.root / images.paths[image];
    }
};

using Found = std::vector<std::optional<FoundRow>>;

void stake(std::vector<Claim>& claims, const SetView& set, const Found& found) {
    for (std::uint32_t index = 0; index < found.size(); ++index) {
        if (!found[index]) {
            continue;
        }
        Claim& claim = claims[found[index]->row];
        // An image that was held out takes its row with it.
        if (set.role == Role::Ood && set.origin != SetOrigin::Part) {
            claim.fitsOutlier = true;
        } else if (claim.list == nullptr || claim.fit < found[index]->fit) {
            claim = {set.images.get(), index, found[index]->fit, found[index]->isContested};
        } else if (claim.fit == found[index]->fit && !claim.isFor(*set.images, index)) {
            claim.isContested = true;
        }
    }
}

/// Empty when no row is such.
std::string noteOnRows(const LabelFile& file, const std::vector<Claim>& claims, bool (*isSuch)(const Claim&),
                       std::string_view what) {
    const auto first = std::ranges::find_if(claims, isSuch);
    if (first == claims.end()) {
        return {};
    }
    const LabelRow& row = file.rows[static_cast<std::size_t>(first - claims.begin())];
    constexpr std::size_t longestShown = 200;
    return std::format("Rows of {} that {}: {} of {}, first {} on line {}.", file.path.filename().string(),
                       what, std::ranges::count_if(claims, isSuch), claims.size(),
                       row.image.substr(0, longestShown), row.line);
}

void addNotes(std::vector<ListedLabels>& labels, const LabelFile& file, std::span<const SetView> sets,
              const std::vector<Claim>& claims) {
    const std::string name = file.path.filename().string();
    std::optional<std::size_t> speaker;
    for (std::size_t set = 0; set < sets.size(); ++set) {
        if (sets[set].role == Role::Ood) {
            continue;
        }
        ListedLabels& own = labels[set];
        if (own.names.empty()) {
            own.notes.push_back(name + " labels none of its images.");
        } else if (const auto missing = std::ranges::count(own.nameOfImage, noLabel); missing > 0) {
            own.notes.push_back(std::format("{} has no label for {} of its {} images.", name, missing,
                                            own.nameOfImage.size()));
        }
        if (!speaker || (labels[*speaker].names.empty() && !own.names.empty())) {
            speaker = set;
        }
    }
    // What concerns the whole file is said once.
    for (const std::string& note :
         {noteOnRows(
              file, claims, [](const Claim& claim) { return claim.list == nullptr && !claim.fitsOutlier; },
              "match no image"),
          noteOnRows(
              file, claims, [](const Claim& claim) { return claim.isContested; },
              "need a longer path to tell their image from another, and are not used")}) {
        if (speaker && !note.empty()) {
            labels[*speaker].notes.push_back(note);
        }
    }
}

} // namespace

std::vector<ListedLabels> matchRows(const LabelFile& file, std::span<const SetView> sets) {
    const RowFinder finder(file);
    std::vector<Claim> claims(file.rows.size());
    std::vector<Found> found;
    for (const SetView& set : sets) {
        stake(claims, set, found.emplace_back(finder.find(*set.images)));
    }
    std::map<std::string_view, std::int32_t> indexOfName;
    for (std::size_t set = 0; set < sets.size(); ++set) {
        for (std::uint32_t index = 0; index < found[set].size(); ++index) {
            std::optional<FoundRow>& row = found[set][index];
            if (row && sets[set].role != Role::Ood && !claims[row->row].isContested &&
                claims[row->row].isFor(*sets[set].images, index) && !file.rows[row->row].label.empty()) {
                indexOfName.emplace(file.rows[row->row].label, noLabel);
            } else {
                row.reset();
            }
        }
    }
    std::vector<std::string> names;
    for (auto& [name, index] : indexOfName) {
        index = static_cast<std::int32_t>(names.size());
        names.emplace_back(name);
    }

    std::vector<ListedLabels> labels(sets.size());
    for (std::size_t set = 0; set < sets.size(); ++set) {
        ListedLabels& own = labels[set];
        for (std::uint32_t index = 0; index < found[set].size(); ++index) {
            const auto& row = found[set][index];
            if (!row) {
                continue;
            }
            if (own.names.empty()) {
                own = {names, std::vector(found[set].size(), noLabel)};
            }
            own.nameOfImage[index] = indexOfName.at(file.rows[row->row].label);
        }
    }
    addNotes(labels, file, sets, claims);
    return labels;
}

} // namespace oodscope
