#pragma once

#include "core/image_list.h"
#include "core/role.h"
#include "pipeline/session.h"
#include "pipeline/work/temporary_folder.h"

#include <filesystem>
#include <span>
#include <utility>
#include <vector>

namespace oodscope {

/// The demo, unpacked to a private temporary folder, so that it goes through the same code as anyone's files.
class DemoFolder {
public:
    explicit DemoFolder(std::span<const std::byte> archive);

    std::filesystem::path model(DemoModel which) const;
    bool holds(const std::filesystem::path& path) const { return liesInside(path, root_.path()); }
    /// Each lies in a folder named after its role.
    std::vector<std::pair<std::filesystem::path, Role>> sets() const;

private:
    TemporaryFolder root_{"demo"};
};

} // namespace oodscope
