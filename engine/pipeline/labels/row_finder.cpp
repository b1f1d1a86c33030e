#include "pipeline/labels/row_finder.h"

#include "core/image_names.h"
#include "formats/user_text.h"
#include "pipeline/datasets.h"
#include "pipeline/labels/folded_text.h"

#include <limits>
#include <map>
#include <set>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

std::string_view nameIn(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string_view stemOf(std::string_view name) {
    return hasImageExtension(name) ? name.substr(0, name.rfind('.')) : name;
}

int partsIn(std::string_view path) {
    return 1 + static_cast<int>(std::ranges::count(path, '/'));
}

/// The same for every spelling of a path. A spreadsheet turns 0001 into 1.
std::string keyOf(std::string_view path) {
    std::string_view stem = stemOf(nameIn(path));
    if (isDigits(stem)) {
        stem.remove_prefix(std::min(stem.find_first_not_of('0'), stem.size() - 1));
    }
    return foldedText(std::string(path.substr(0, path.rfind('/') + 1)).append(stem));
}

/// For two names of one key. None when they are different files all the same, as 01.jpg and 1.jpg are.
std::optional<int> likeness(std::string_view listed, std::string_view name) {
    if (listed == name || listed == stemOf(name)) {
        return listed == name ? 2 : 1;
    }
    const bool zerosDiffer = isDigits(stemOf(name)) && stemOf(listed) != stemOf(name);
    return zerosDiffer && hasImageExtension(listed) ? std::nullopt : std::optional(0);
}

/// train.csv, or a row whose split is "train", means train/1.jpg sooner than test/1.jpg.
std::string splitOf(const LabelRow& row, const std::string& fileStem) {
    return row.split.empty() ? fileStem : row.split;
}

/// As train is in data/train_images/1.jpg.
bool isWordOf(std::string_view word, std::string_view path) {
    const auto isLetterAt = [&](std::size_t at) {
        return at < path.size() && std::isalpha(static_cast<unsigned char>(path[at])) != 0;
    };
    for (std::size_t at = path.find(word); at != std::string_view::npos; at = path.find(word, at + 1)) {
        if (!isLetterAt(at - 1) && !isLetterAt(at + word.size())) {
            return true;
        }
    }
    return false;
}

/// Where the set would lie if it were that part of its dataset, among the folders that exist.
std::vector<fs::path> twinsOf(const fs::path& root, const std::string& split) {
    std::vector<fs::path> twins;
    for (fs::path part = root; proposedRole(split) != Role::Audit && part.has_filename();
         part = part.parent_path()) {
        // val_256 is a copy of val, with its labels.
        if (isWordOf(split, part.filename().native())) {
            break;
        }
        std::error_code none;
        fs::path twin = part.parent_path() / split / root.lexically_relative(part);
        if (proposedRole(part) != Role::Audit && fs::is_directory(twin, none) &&
            !fs::equivalent(twin, root, none)) {
            twins.push_back(std::move(twin));
        }
    }
    return twins;
}

} // namespace

RowFinder::RowFinder(const LabelFile& file) : file_(file) {
    const auto add = [this](const std::string& path, std::uint32_t row) {
        rowsByKey_.emplace(keyOf(path), row);
        mostParts_ = std::max(mostParts_, partsIn(path));
    };
    const std::string fileStem = file.path.stem().string();
    rowsByKey_.reserve(2 * file.rows.size());
    for (std::uint32_t index = 0; index < file.rows.size(); ++index) {
        const LabelRow& row = file.rows[index];
        add(row.image, index);
        add(splitOf(row, fileStem) + "/" + row.image, index);
    }
}

void RowFinder::consider(std::string_view key, RowFit fit, std::string_view path,
                         std::optional<FoundRow>& best) const {
    for (auto [entry, end] = rowsByKey_.equal_range(key); entry != end; ++entry) {
        const LabelRow& row = file_.rows[entry->second];
        const auto alike = likeness(nameIn(row.image), nameIn(path));
        if (!alike || (row.label.empty() && !isWordOf(row.split, path))) {
            continue;
        }
        fit.name = *alike;
        if (!best || best->fit < fit) {
            best = FoundRow{entry->second, fit};
        } else if (best->fit == fit && file_.rows[best->row].label != row.label) {
            best->isContested = true;
        }
    }
}

std::optional<std::pair<std::string, int>> RowFinder::formerPlaceOf(const fs::path& root) const {
    const std::string ownName = "/" + root.filename().string() + "/";
    std::set<std::string_view> places;
    for (const LabelRow& row : file_.rows) {
        if (const std::size_t at = row.image.rfind(ownName); at != std::string::npos) {
            places.insert(std::string_view(row.image).substr(0, at + ownName.size() - 1));
        }
    }
    std::optional<std::pair<std::string, int>> best;
    int mostAlike = 0;
    for (const std::string_view place : places) {
        fs::path there(place);
        fs::path here = root;
        fs::path shared;
        int alike = 0;
        for (; there.has_filename() && there.filename() == here.filename(); ++alike) {
            shared = here.filename() / shared;
            there = there.parent_path();
            here = here.parent_path();
        }
        // Rows for train/images say nothing of its neighbour val/images.
        std::error_code unknown;
        if (there.has_filename() && fs::exists(here.parent_path() / there.filename() / shared, unknown)) {
            continue;
        }
        if (alike >= mostAlike) {
            best = alike > mostAlike ? std::optional(std::pair(std::string(place), alike)) : std::nullopt;
            mostAlike = alike;
        }
    }
    return best;
}

void RowFinder::dropRowsOfTwins(const ImageList& images, std::span<std::optional<FoundRow>> found) const {
    const std::string fileStem = file_.path.stem().string();
    std::map<std::string, std::vector<fs::path>> twinsOfSplit;
    for (std::size_t index = 0; index < images.size(); ++index) {
        // A row that reaches above the set's folder has said which it means.
        if (!found[index] || found[index]->fit.parts > partsIn(images.paths[index])) {
            continue;
        }
        const auto [twins, isNew] =
            twinsOfSplit.try_emplace(splitOf(file_.rows[found[index]->row], fileStem));
        if (isNew) {
            twins->second = twinsOf(images.root, twins->first);
        }
        if (std::error_code none; std::ranges::any_of(twins->second, [&](const fs::path& twin) {
                return fs::exists(twin / images.paths[index], none);
            })) {
            found[index].reset();
        }
    }
}

std::vector<std::optional<FoundRow>> RowFinder::find(const ImageList& images) const {
    const std::string root = (images.root / "").string();
    const std::string home = (file_.path.parent_path() / "").string();
    const std::size_t homeLength = foldedText(home).size();
    const auto formerPlace = formerPlaceOf(images.root);
    std::vector<std::optional<FoundRow>> found(images.size());
    for (std::size_t index = 0; index < images.size(); ++index) {
        const std::string& relative = images.paths[index];
        const std::string path = root + relative;
        const std::string fullKey = keyOf(path);
        const std::string_view key = fullKey;
        const int ownParts = partsIn(relative);
        std::size_t slash = key.size();
        for (int parts = 1; parts <= mostParts_ && slash > 0; ++parts) {
            slash = key.rfind('/', slash - 1);
            const bool startsAtHome = slash + 1 == homeLength && path.starts_with(home);
            consider(key.substr(slash + 1),
                     {startsAtHome ? std::numeric_limits<int>::max() : parts, parts >= ownParts}, path,
                     found[index]);
        }
        if (formerPlace) {
            consider(keyOf(formerPlace->first + "/" + relative), {ownParts + formerPlace->second, true}, path,
                     found[index]);
        }
    }
    dropRowsOfTwins(images, found);
    return found;
}

} // namespace oodscope
