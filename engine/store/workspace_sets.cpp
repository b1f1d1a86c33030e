#include "core/marks.h"
#include "store/workspace_tables.h"

#include <bit>
#include <ranges>

namespace oodscope {
namespace {

constexpr std::array<std::string_view, 4> sourceNames{"folder", "part", "files", "stand-in"};
constexpr std::array roleNames{nameOf(Role::Fit), nameOf(Role::Id), nameOf(Role::Ood), nameOf(Role::Audit)};

static_assert(std::endian::native == std::endian::little && sizeof(FileStamp) == 32,
              "stamps are stored as they lie");

ImageList listIn(const std::string& paths, const std::string& stamps) {
    ImageList list;
    for (const auto path : std::views::split(paths, '\0')) {
        if (!path.empty()) {
            list.paths.emplace_back(path.begin(), path.end());
        }
    }
    if (stamps.size() != list.size() * sizeof(FileStamp) || !std::ranges::is_sorted(list.paths)) {
        throw damaged("a set's list of files cannot be read");
    }
    list.stamps.resize(list.size());
    std::ranges::copy(stamps, reinterpret_cast<char*>(list.stamps.data()));
    return list;
}

} // namespace

void writeSets(const Database& database, std::span<const SetSetup> sets) {
    database.execute("DELETE FROM sets");
    Statement insert = database.prepare("INSERT INTO sets VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (const SetSetup& set : sets) {
        const ImageList& list = *set.images;
        std::string paths;
        for (const std::string& path : list.paths) {
            paths.append(path).push_back('\0');
        }
        insert.run(set.name, nameOf(set.role), sourceNames.at(static_cast<std::size_t>(set.source)),
                   set.isDemo, set.ownsProblems, set.root.native(), homeOf(list).native(), paths,
                   std::string_view(reinterpret_cast<const char*>(list.stamps.data()),
                                    list.size() * sizeof(FileStamp)));
    }
}

std::vector<SetSetup> readSets(const Database& database) {
    std::vector<SetSetup> sets;
    Statement rows = database.prepare("SELECT name, role, source, is_demo, owns_problems, root, home, paths, "
                                      "stamps FROM sets ORDER BY position");
    for (bool more = rows.run(); more; more = rows.next()) {
        ImageList list = listIn(rows.bytes(7), rows.bytes(8));
        list.root = rows.bytes(5);
        list.formerRoot = rows.bytes(6);
        SetSetup& set = sets.emplace_back();
        set.name = rows.bytes(0);
        set.role = valueNamed<Role>(rows.bytes(1), roleNames);
        set.source = valueNamed<SetSetup::Source>(rows.bytes(2), sourceNames);
        set.isDemo = rows.number(3) != 0;
        set.ownsProblems = rows.number(4) != 0;
        set.root = list.root;
        set.images = std::make_shared<const ImageList>(std::move(list));
    }
    return sets;
}

} // namespace oodscope
