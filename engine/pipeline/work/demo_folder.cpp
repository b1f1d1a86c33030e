#include "pipeline/work/demo_folder.h"

#include "formats/zip_archive.h"

#include <format>
#include <set>

namespace oodscope {

namespace fs = std::filesystem;

DemoFolder::DemoFolder(std::span<const std::byte> archive) {
    unpackZip(archive, root_.path());
}

fs::path DemoFolder::model(DemoModel which) const {
    constexpr std::array names{"deconf-c", "plain", "proser", "evidential"};
    return root_.path() / std::format("fashion-{}.safetensors", names.at(static_cast<std::size_t>(which)));
}

std::vector<std::pair<fs::path, Role>> DemoFolder::sets() const {
    std::vector<std::pair<fs::path, Role>> sets;
    for (const Role role : allRoles) {
        std::error_code noSuchRole;
        for (const fs::path& folder :
             std::set<fs::path>(fs::directory_iterator(root_.path() / nameOf(role), noSuchRole), {})) {
            sets.emplace_back(folder, role);
        }
    }
    return sets;
}

} // namespace oodscope
