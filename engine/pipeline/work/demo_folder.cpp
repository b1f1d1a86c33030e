#include "pipeline/work/demo_folder.h"

#include "formats/zip_archive.h"

#include <random>
#include <set>

namespace oodscope {

namespace fs = std::filesystem;

DemoFolder::DemoFolder(std::span<const std::byte> archive) {
    std::random_device random;
    do {
        root_ = fs::canonical(fs::temp_directory_path()) / ("oodscope-demo-" + std::to_string(random()));
    } while (!fs::create_directory(root_));
    try {
        fs::permissions(root_, fs::perms::owner_all);
        unpackZip(archive, root_);
    } catch (...) {
        remove();
        throw;
    }
}

DemoFolder::~DemoFolder() {
    remove();
}

void DemoFolder::remove() const noexcept {
    std::error_code leftBehind;
    fs::remove_all(root_, leftBehind);
}

fs::path DemoFolder::model(DemoModel which) const {
    return root_ /
           (which == DemoModel::DeConf ? "fashion-deconf-c.safetensors" : "fashion-plain.safetensors");
}

std::vector<std::pair<fs::path, Role>> DemoFolder::sets() const {
    std::vector<std::pair<fs::path, Role>> sets;
    for (const Role role : allRoles) {
        std::error_code noSuchRole;
        for (const fs::path& folder :
             std::set<fs::path>(fs::directory_iterator(root_ / nameOf(role), noSuchRole), {})) {
            sets.emplace_back(folder, role);
        }
    }
    return sets;
}

} // namespace oodscope
