#include "store/kept_images.h"

#include "formats/atomic_file.h"
#include "store/csv_cells.h"

#include <format>
#include <random>
#include <set>
#include <unordered_set>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

struct Kept {
    const SetView* set;
    std::size_t index;
    std::string label;
    bool isRelabelled;

    fs::path file() const { return set->images->root / set->images->paths[index]; }
};

std::vector<Kept> keptIn(const Review& review) {
    std::vector<Kept> kept;
    std::unordered_set<std::string> files; // One may lie in two sets.
    for (const SetView& set : review.snapshot->sets) {
        if (isAudited(set) && set.counts.waiting > 0) {
            throw InputError("Not all of " + set.name + " is scored yet, so the kept images are not known.");
        }
        for (std::size_t index = 0; isAudited(set) && index < set.images->size(); ++index) {
            if (set.isScored(index) && review.isKept(set, index) &&
                files.insert(set.images->root / set.images->paths[index]).second) {
                const Mark* mark = review.markOf(set, index);
                const std::string given = givenLabelOf(*review.snapshot, set, index);
                const bool isRelabelled =
                    mark != nullptr && mark->decision == Decision::Relabel && mark->label != given;
                kept.push_back({&set, index, isRelabelled ? mark->label : given, isRelabelled});
            }
        }
    }
    return kept;
}

/// A label is anyone's text, and must stay one step of a path. A leading dot would hide its images.
std::string folderNameOf(std::string label) {
    std::ranges::replace_if(label, [](char letter) { return letter == '/' || letter == '\0'; }, '_');
    return label.empty() || label.front() == '.' ? "_" + label : label;
}

/// Hands out relative paths, each once.
class Names {
public:
    fs::path claim(const fs::path& wanted) {
        fs::path name = wanted;
        for (int number = 2; !taken_.insert(name).second; ++number) {
            name.replace_filename(
                std::format("{} ({}){}", wanted.stem().native(), number, wanted.extension().native()));
        }
        return name;
    }

private:
    std::set<fs::path> taken_;
};

std::vector<fs::path> placesOf(std::span<const Kept> kept) {
    Names names;
    std::map<fs::path, fs::path> folderOfRoot;
    for (const Kept& image : kept) {
        if (const fs::path& root = image.set->images->root; !folderOfRoot.contains(root)) {
            folderOfRoot[root] = names.claim(folderNameOf(root.filename()));
        }
    }
    if (folderOfRoot.size() == 1) {
        folderOfRoot.begin()->second.clear();
        names = {};
    }
    std::vector<fs::path> places(kept.size());
    // Those that stay where they are come first, and so keep their names.
    for (const bool moves : {false, true}) {
        for (std::size_t place = 0; place < kept.size(); ++place) {
            const Kept& image = kept[place];
            const fs::path own = image.set->images->paths[image.index];
            if (moves == (image.isRelabelled && !image.set->fileLabels)) {
                places[place] = names.claim(folderOfRoot.at(image.set->images->root) /
                                            (moves ? folderNameOf(image.label) / own.filename() : own));
            }
        }
    }
    return places;
}

void fill(const fs::path& folder, std::span<const Kept> kept, const JobControl& control) {
    const std::vector<fs::path> places = placesOf(kept);
    for (std::size_t place = 0; place < kept.size(); ++place) {
        control.reach(place, kept.size());
        fs::create_directories((folder / places[place]).parent_path());
        fs::copy_file(kept[place].file(), folder / places[place]);
    }
    if (std::ranges::any_of(kept, [](const Kept& image) { return image.set->fileLabels != nullptr; })) {
        replaceFile(folder / "labels.csv", [&](std::ostream& stream) {
            stream << "path,label\n";
            for (std::size_t place = 0; place < kept.size(); ++place) {
                if (!kept[place].label.empty()) {
                    writeText(stream, "./" + places[place].native());
                    writeText(stream, kept[place].label, '\n');
                }
            }
        });
    }
}

fs::path resolved(const fs::path& target) {
    return (fs::weakly_canonical(fs::absolute(target)) / "").parent_path();
}

} // namespace

void writeKeptPaths(std::ostream& stream, const Review& review) {
    for (const Kept& image : keptIn(review)) {
        const std::string path = image.file().native();
        if (path.find_first_of("\r\n") != std::string::npos) {
            throw InputError("A file's name holds a line break, which a plain list cannot. Give the list a "
                             "name that ends in .csv.");
        }
        stream << path << '\n';
    }
}

void writeKeptTable(std::ostream& stream, const Review& review) {
    stream << "path,set,label\n";
    for (const Kept& image : keptIn(review)) {
        writeText(stream, image.file().native());
        writeText(stream, image.set->name);
        writeText(stream, image.label, '\n');
    }
}

void checkCopyTarget(const Snapshot& snapshot, const fs::path& target) {
    std::error_code unreadable;
    if (fs::exists(target, unreadable) &&
        !(fs::is_directory(target, unreadable) && fs::is_empty(target, unreadable))) {
        throw InputError(target.string() +
                         " is there already. A cleaned copy goes in a new or empty folder.");
    }
    for (const SetView& set : snapshot.sets) {
        if (liesInside(resolved(target), set.images->root)) {
            throw InputError(target.string() + " lies inside the folder of " + set.name +
                             ". Put the cleaned copy elsewhere.");
        }
    }
}

void copyKept(const Review& review, const fs::path& target, const JobControl& control) {
    checkCopyTarget(*review.snapshot, target);
    const std::vector<Kept> kept = keptIn(review);
    // Under another name until it is whole, so that no half of a dataset passes for all of it.
    const fs::path pending =
        resolved(target).concat(std::format(".unfinished-{:08x}", std::random_device()()));
    std::error_code ignored;
    try {
        fs::create_directories(pending);
        fill(pending, kept, control);
        fs::rename(pending, resolved(target));
    } catch (const fs::filesystem_error& error) {
        fs::remove_all(pending, ignored);
        throw InputError(std::format("{} was not made: {} at {}.", target.string(), error.code().message(),
                                     error.path1().string()));
    } catch (...) {
        fs::remove_all(pending, ignored);
        throw;
    }
}

} // namespace oodscope
