#include "pipeline/work/relocation.h"

#include <deque>
#include <functional>
#include <set>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

bool isThere(const fs::path& path) {
    std::error_code missing;
    return fs::exists(path, missing);
}

fs::path after(const Move& move, const fs::path& path) {
    const fs::path moved = (move.to / path.lexically_relative(move.from)).lexically_normal();
    return moved.has_filename() ? moved : moved.parent_path();
}

/// Whether most of a sample of the list's images, by their indices, pass the test.
bool mostOf(const ImageList& list, const std::function<bool(std::size_t)>& passes) {
    const std::size_t sampled = std::min<std::size_t>(list.size(), 15);
    std::size_t passed = 0;
    for (std::size_t step = 0; step < sampled; ++step) {
        passed += passes(step * list.size() / sampled) ? 1 : 0;
    }
    return 2 * passed > sampled;
}

bool holdsNamesOf(const fs::path& folder, const ImageList& list) {
    return mostOf(list, [&](std::size_t index) { return isThere(folder / list.paths[index]); });
}

bool holdsImagesOf(const fs::path& folder, const ImageList& list) {
    return mostOf(list, [&](std::size_t index) {
        std::error_code missing;
        return fs::file_size(folder / list.paths[index], missing) == list.stamps[index].size;
    });
}

/// Uncompressed frames from one camera have one size, on any day.
bool sizesTellApart(const ImageList& list) {
    std::set<std::uint64_t> sizes;
    return mostOf(list, [&](std::size_t index) { return sizes.insert(list.stamps[index].size).second; }) &&
           sizes.size() > 1;
}

/// Those under `start` that hold the images, the shallowest first. It gives up soon in a large tree.
std::vector<fs::path> searchUnder(const fs::path& start, const ImageList& list, int depth) {
    constexpr std::size_t mostEntries = 20'000;
    std::vector<fs::path> found;
    std::deque<std::pair<fs::path, int>> pending{{start, 0}};
    for (std::size_t entries = 0; !pending.empty(); pending.pop_front()) {
        const auto [folder, level] = pending.front();
        std::error_code error;
        if (holdsImagesOf(folder, list)) {
            found.push_back(fs::canonical(folder, error));
            continue;
        }
        for (fs::directory_iterator entry(folder, error);
             level < depth && !error && entry != fs::directory_iterator() && ++entries < mostEntries;
             entry.increment(error)) {
            if (std::error_code unreadable; entry->is_directory(unreadable)) {
                pending.emplace_back(entry->path(), level + 1);
            }
        }
    }
    return found;
}

/// A guess must be the same files and not lookalikes, such as another day's frames from one camera.
bool hasSameTimes(const fs::path& folder, const ImageList& list) {
    const std::size_t middle = list.size() / 2;
    return std::ranges::any_of(std::array{std::size_t{0}, middle, list.size() - 1}, [&](std::size_t index) {
        std::error_code missing;
        const auto written =
            std::chrono::file_clock::to_sys(fs::last_write_time(folder / list.paths[index], missing));
        return !missing &&
               std::chrono::nanoseconds(written.time_since_epoch()).count() == list.stamps[index].modifiedNs;
    });
}

/// Beyond the files' names and sizes. Greater is better.
std::pair<bool, bool> evidenceFor(const fs::path& folder, const SetSetup& set) {
    return {hasSameTimes(folder, *set.images), folder.filename() == set.root.filename()};
}

std::optional<fs::path> findUnder(std::span<const fs::path> hints, const SetSetup& set) {
    std::vector<fs::path> found;
    for (const fs::path& hint : hints) {
        for (const fs::path& folder : searchUnder(hint, *set.images, 2)) {
            if (isFolderOf(folder, set) && std::ranges::count(found, folder) == 0) {
                found.push_back(folder);
            }
        }
    }
    if (found.empty()) {
        return std::nullopt;
    }
    const auto evidence = [&](const fs::path& folder) { return evidenceFor(folder, set); };
    const fs::path& best = *std::ranges::max_element(found, {}, evidence);
    const bool isSure =
        sizesTellApart(*set.images) || std::ranges::count(found, evidence(best), evidence) == 1;
    return isSure ? std::optional(best) : std::nullopt;
}

std::optional<fs::path> findFolder(const SetSetup& set, std::span<const Move> moves,
                                   std::span<const fs::path> hints) {
    const ImageList& list = *set.images;
    // A copy of the workspace beside a copy of the images means that copy.
    const Move& ofWorkspace = moves.front();
    const fs::path beside = liesInside(set.root, ofWorkspace.from) ? after(ofWorkspace, set.root) : set.root;
    for (const fs::path& folder : {beside, set.root}) {
        if (holdsImagesOf(folder, list)) {
            return folder;
        }
    }
    if (auto hinted = findUnder(hints, set)) {
        return hinted;
    }
    // Its files were edited. A backup nearby would match better, and must not be taken for it.
    for (const fs::path& folder : {beside, set.root}) {
        if (holdsNamesOf(folder, list)) {
            return folder;
        }
    }
    for (const Move& move : moves) {
        if (holdsImagesOf(after(move, set.root), list)) {
            return after(move, set.root);
        }
    }
    fs::path above = set.root.parent_path();
    int levels = 1;
    for (; !isThere(above) && above.has_relative_path(); ++levels) {
        above = above.parent_path();
    }
    std::set<fs::path> guesses;
    for (const fs::path& start : {above, ofWorkspace.to}) {
        std::ranges::copy_if(searchUnder(start, list, levels + 1), std::inserter(guesses, guesses.end()),
                             [&](const fs::path& folder) { return hasSameTimes(folder, list); });
    }
    return guesses.size() == 1 ? std::optional(*guesses.begin()) : std::nullopt;
}

void followMoves(fs::path& file, std::span<const Move> moves) {
    for (const Move& move : file.empty() ? moves.first(0) : moves) {
        if ((liesInside(file, move.from) || !isThere(file)) && isThere(after(move, file))) {
            file = after(move, file);
            return;
        }
    }
}

} // namespace

MarkEdits movingMarks(const Marks& marks, std::span<const SetSetup> from, std::span<const SetSetup> to) {
    MarkEdits edits;
    MarkEdits arrivals;
    for (const SetSetup& old : from) {
        const auto now = std::ranges::find_if(to, [&](const SetSetup& set) {
            return set.root == old.root || (!isThere(old.root) && isFolderOf(set.root, old));
        });
        for (std::size_t index = 0; now != to.end() && index < old.images->size(); ++index) {
            const fs::path home = homeOf(*now->images) / old.images->paths[index];
            if (const Mark* mark = markOf(marks, *old.images, index);
                mark != nullptr && home != homeOf(*old.images, index)) {
                edits.emplace_back(homeOf(*old.images, index), std::nullopt);
                arrivals.emplace_back(home, *mark);
            }
        }
    }
    edits.insert(edits.end(), arrivals.begin(), arrivals.end());
    return edits;
}

bool isFolderOf(const fs::path& folder, const SetSetup& set) {
    return holdsImagesOf(folder, *set.images) &&
           (sizesTellApart(*set.images) || evidenceFor(folder, set) != std::pair(false, false));
}

void relocate(Setup& setup, const Move& ofWorkspace, std::span<const fs::path> hints) {
    std::vector<Move> moves{ofWorkspace};
    for (SetSetup& set : setup.sets) {
        if (set.isDemo || set.source == SetSetup::Source::StandIn) {
            continue;
        }
        if (const auto found = findFolder(set, moves, hints); found && *found != set.root) {
            moves.push_back({set.root, *found});
            set.root = *found;
        }
    }
    const auto follow = [&](fs::path& file) {
        followMoves(file, moves);
        for (const fs::path& hint : hints) {
            if (!file.empty() && !isThere(file) && isThere(hint / file.filename())) {
                file = fs::absolute(hint) / file.filename();
            }
        }
    };
    follow(setup.labelFile);
    follow(setup.resultsFile);
    follow(setup.thresholdFile);
    if (setup.run && !setup.run->isDemo) {
        follow(setup.run->model);
        follow(setup.run->classesFile);
        follow(setup.run->shardFolder);
    }
}

} // namespace oodscope
