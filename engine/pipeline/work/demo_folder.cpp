#include "pipeline/work/demo_folder.h"

#include "formats/zip_archive.h"
#include "pipeline/demo_models.h"

#include <set>

namespace oodscope {

namespace fs = std::filesystem;

DemoFolder::DemoFolder(std::span<const std::byte> archive) {
    unpackZip(archive, root_.path());
}

fs::path DemoFolder::model(DemoModel which) const {
    return root_.path() / fileNameOf(which);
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
