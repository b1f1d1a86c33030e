#include "pipeline/work/temporary_folder.h"

#include <random>

namespace oodscope {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder(const std::string& purpose) {
    std::random_device random;
    do {
        path_ = fs::canonical(fs::temp_directory_path()) /
                ("oodscope-" + purpose + "-" + std::to_string(random()));
    } while (!fs::create_directory(path_));
    fs::permissions(path_, fs::perms::owner_all);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code leftBehind;
    fs::remove_all(path_, leftBehind);
}

} // namespace oodscope
